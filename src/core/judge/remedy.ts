import type { MatchRules } from "../match/compare.ts";
import { KIND_NAMES, type Varies } from "../match/kinds.ts";
import type { Observation } from "../match/observation.ts";
import type { Remedy } from "../model/problem.ts";
import { judge } from "./verdict.ts";

/** The fewest kinds that make the command pass, if any do. */
function neededKinds(
  seen: Observation,
  rules: MatchRules,
): string[] | undefined {
  const { varies = [] } = rules;
  const passesWith = (more: readonly Varies[]) =>
    judge(seen, { ...rules, varies: [...varies, ...more] }).kind === "passed";
  const unlisted = KIND_NAMES.filter((name) => !varies.includes(name));
  // A long path would swallow a value inside it.
  let needed = [unlisted, unlisted.filter((name) => name !== "path")].find(
    passesWith,
  );
  for (const name of needed ?? []) {
    const others = needed?.filter((other) => other !== name) ?? [];
    if (passesWith(others)) needed = others;
  }
  return needed;
}

/** The least tolerance that would let a command pass whose output differs. */
export function remedyFor(
  seen: Observation,
  rules: MatchRules,
): Remedy | undefined {
  const looser = rules.match === "normal"
    ? ["words", "unordered"] as const
    : [];
  for (const match of [undefined, ...looser]) {
    const varies = neededKinds(seen, { ...rules, match: match ?? rules.match });
    if (varies) {
      return { ...varies.length > 0 && { varies }, ...match && { match } };
    }
  }
}
