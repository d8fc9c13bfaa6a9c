import type { ResolvedAdapter } from "../adapter/adapter.ts";
import { afterPrompt } from "../adapter/notation.ts";
import type { MatchRules } from "../match/compare.ts";
import { isGap } from "../match/wildcards.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { CommandStep, Opening, Scope } from "./steps.ts";

export function rulesFor(
  { settings }: Scope,
  { replace, tolerance, notation: { comment } }: ResolvedAdapter,
): MatchRules {
  return {
    ...settings,
    replace: replace ? [...replace, ...settings.replace] : settings.replace,
    tolerance,
    comment,
  };
}

/** A block that runs as a program must succeed, unless the page shows it failing. */
export function programRules(scope: Scope): MatchRules {
  return { ...rulesFor(scope, scope.shell), "exit-codes": "strict" };
}

/** Cuts a transcript into its commands, each with the output that the page shows. */
export function readCommands(
  block: CodeBlock,
  opening: Opening,
  scope: Scope,
  limit?: number,
): CommandStep[] {
  const lines = limit === undefined ? block.lines : block.lines.slice(0, limit);
  const { adapter, prompt, continuation } = opening;
  const { notation } = adapter;
  const rules = rulesFor(scope, adapter);
  const isClaim = (at: number) =>
    lines[at].trim() !== "" && !isGap(lines[at]) &&
    !notation.comment?.test(lines[at]);
  const steps: CommandStep[] = [];
  for (
    let start = opening.start, end = start;
    start < lines.length;
    start = end
  ) {
    const { source, inputLines } = notation.read({
      lines,
      start,
      prompt,
      continuation,
    });
    const inputEnd = inputLines[inputLines.length - 1] + 1;
    let places: number[] = [];
    for (let input = 0; end < lines.length; end++) {
      if (end === inputLines[input]) input++;
      else if (
        end >= inputEnd && afterPrompt(lines[end], prompt) !== undefined
      ) break;
      else places.push(end);
    }
    // Text under an empty command is still a claim about what the terminal shows.
    if (
      notation.isEmpty(source) &&
      !places.some(isClaim)
    ) continue;
    if (notation.blankLineEndsOutput) {
      const blank = places.findIndex((at) => lines[at].trim() === "");
      if (blank !== -1) places = places.slice(0, blank);
    }
    const expected = places.map((at) => lines[at]);
    steps.push({
      kind: "command",
      line: block.places[start] + 1,
      scope,
      text: source,
      skipReason: notation.skipReason?.(source, rules),
      adapter,
      rules: notation.ignoresOutput?.(source, expected, rules)
        ? { ...rules, match: "ignore" }
        : rules,
      expected,
      slot: { block, places, inputEnd },
      opening: { adapter, prompt, continuation, start },
      isLastInBlock: end === block.lines.length,
      statusShownNext: undefined,
    });
  }
  return steps;
}
