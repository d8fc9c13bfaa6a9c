import { isGap } from "../match/wildcards.ts";
import { afterPrompt, consecutive, type Notation } from "./notation.ts";

/** The notation of a configured adapter: continuation prompts, and perhaps a test for a whole command. */
export function plainNotation(
  { isComplete }: { isComplete?: (command: string) => boolean },
): Notation {
  return {
    read({ lines, start, prompt, continuation }) {
      const typed = [afterPrompt(lines[start], prompt) ?? ""];
      for (let at = start + 1; at < lines.length; at++) {
        const line = lines[at];
        const isOpen = typed[0].trim() !== "" &&
          isComplete?.(typed.join("\n")) === false;
        const rest = isOpen || !isGap(line)
          ? afterPrompt(line, continuation)
          : undefined;
        const isNewCommand = afterPrompt(line, prompt) !== undefined;
        if (isNewCommand || (rest === undefined && !isOpen)) break;
        typed.push(rest ?? line);
      }
      return consecutive(start, typed);
    },
    isEmpty: (command) => command.trim() === "",
    isExit: (command) => /^\s*[.\\:]?(exit|quit|q)\b/.test(command),
    mayExitAnywhere: true,
  };
}
