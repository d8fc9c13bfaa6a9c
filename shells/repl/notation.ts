import {
  afterPrompt,
  consecutive,
  type Cursor,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";

/**
 * Reads on for as long as the command is open, which `leavesOpen` tells of each line in turn. Its later lines
 * have a prompt, or none of them has. `goesOn` tells whether a line carries on a command that is whole.
 */
export function readWhileOpen(
  { lines, start, prompt, continuation }: Cursor,
  leavesOpen: (line: string) => boolean,
  goesOn: (line: string) => boolean,
): TypedCommand {
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  const prompted = (line: string) =>
    afterPrompt(line, continuation) ?? afterPrompt(line, prompt);
  const hasPrompts = prompted(lines[start + 1]) !== undefined;
  for (let at = start + 1; at < lines.length; at++) {
    if (!leavesOpen(typed[typed.length - 1]) && !goesOn(lines[at])) break;
    if (!hasPrompts && afterPrompt(lines[at], prompt) !== undefined) break;
    const line = hasPrompts ? prompted(lines[at]) : lines[at];
    if (line === undefined) break;
    typed.push(line);
  }
  return consecutive(start, typed);
}

/** The prompt's line, and every line straight below that has a continuation prompt. */
export function readContinued(
  { lines, start, prompt, continuation }: Cursor,
): TypedCommand {
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  while (true) {
    const line = afterPrompt(lines[start + typed.length], continuation);
    if (line === undefined) return consecutive(start, typed);
    typed.push(line);
  }
}
