import { isGap } from "../match/wildcards.ts";
import type { CodeBlock } from "../formats/markdown.ts";
import { afterPrompt } from "../adapter/notation.ts";
import type { Opening } from "./prompts.ts";
import type { CommandStep, Scope, Transcript } from "./steps.ts";

/** Cuts a transcript into its commands, each with the output that the page shows. */
export function readCommands(
  { lines, offset, fences, doctestFlags }: Pick<
    CodeBlock,
    "lines" | "offset" | "fences" | "doctestFlags"
  >,
  { adapter, prompt, continuation, start: first }: Opening,
  scope: Scope,
): CommandStep[] {
  const { notation, tolerance } = adapter;
  const { settings } = scope;
  const transcript: Transcript = {
    adapter,
    prompt,
    continuation,
    fences,
    isUnclosed: fences.length > 0 && (fences[0].close === undefined ||
      lines.some((line) => line.startsWith(fences[0].marker))),
    rules: {
      match: settings.match,
      "exit-codes": settings["exit-codes"],
      "undocumented-output": settings["undocumented-output"],
      replace: [...adapter.replace ?? [], ...settings.replace],
      tolerance,
      "doctest-flags": doctestFlags,
      comment: notation.comment,
    },
  };
  const isClaim = (at: number) =>
    lines[at].trim() !== "" && !isGap(lines[at]) &&
    !notation.comment?.test(lines[at]);
  const steps: CommandStep[] = [];
  for (let start = first, end = first; start < lines.length; start = end) {
    const { source, inputLines } = notation.read({
      lines,
      start,
      prompt,
      continuation,
    });
    const lastInput = inputLines[inputLines.length - 1];
    let output: number[] = [];
    let input = 0;
    for (; end < lines.length; end++) {
      if (end === inputLines[input]) input++;
      else if (
        end > lastInput && afterPrompt(lines[end], prompt) !== undefined
      ) break;
      else output.push(end);
    }
    // Text under an empty command is still a claim about what the terminal shows.
    if (
      notation.isEmpty(source) && (settings.compat || !output.some(isClaim))
    ) continue;
    if (notation.blankLineEndsOutput) {
      const blank = output.findIndex((at) => lines[at].trim() === "");
      if (blank !== -1) output = output.slice(0, blank);
    }
    steps.push({
      kind: "command",
      line: offset + start + 1,
      scope,
      text: source,
      skipReason: notation.skipReason?.(source, transcript.rules),
      transcript,
      expected: output.map((at) => lines[at]),
      expectedAt: output.map((at) => offset + at),
      lastInputAt: offset + lastInput,
      promptLineLength: lines[start].length,
      isLastInBlock: end === lines.length,
      lines: lines.slice(start, end),
    });
  }
  return steps;
}
