import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import type { MatchRules } from "../match/compare.ts";
import { isGap } from "../match/wildcards.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { CommandStep, Opening, Scope } from "./steps.ts";

/** Most blocks of a page have the same settings and adapter, and so share their rules. */
let latest: { key: [Settings, ResolvedAdapter]; rules: MatchRules } | undefined;

export function rulesFor(
  { settings }: Scope,
  adapter: ResolvedAdapter,
): MatchRules {
  if (latest?.key[0] !== settings || latest.key[1] !== adapter) {
    const { tolerance, notation: { comment } } = adapter;
    const replace = [...adapter.replace ?? [], ...settings.replace];
    const rules = { ...settings, replace, tolerance, comment };
    latest = { key: [settings, adapter], rules };
  }
  return latest.rules;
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
  const everyPlace = lines.map((_, at) => at);
  const lineAt = (at: number) => lines[at];
  const isBlank = (at: number) => lines[at].trim() === "";
  const isClaim = (at: number) =>
    !isBlank(at) && !isGap(lines[at]) && !notation.comment?.test(lines[at]);
  const steps: CommandStep[] = [];
  for (let end = opening.start; end < lines.length;) {
    const start = end;
    const cursor = { lines, start, prompt, continuation };
    const { source, inputLines } = notation.read(cursor);
    const inputEnd = inputLines[inputLines.length - 1] + 1;
    end = inputEnd;
    while (end < lines.length && !prompt.test(`${lines[end]} `)) end++;
    let places = everyPlace.slice(inputEnd, end);
    if (inputLines.length < inputEnd - start) {
      const input = new Set(inputLines);
      places = everyPlace.slice(start, end).filter((at) => !input.has(at));
    }
    // Text under an empty command is still a claim about what the terminal shows.
    if (notation.isEmpty(source) && !places.some(isClaim)) continue;
    const blank = notation.blankLineEndsOutput ? places.findIndex(isBlank) : -1;
    if (blank !== -1) places.length = blank;
    const expected = places.map(lineAt);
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
      effects: undefined,
    });
  }
  return steps;
}
