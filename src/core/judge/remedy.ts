import type { MatchRules } from "../match/compare.ts";
import { KIND_NAMES, kindsOf } from "../match/kinds.ts";
import type { Observation } from "../match/observation.ts";
import type { Remedy } from "../model/problem.ts";
import { judge } from "./verdict.ts";

/** The least tolerance that would let a command pass whose output differs. */
export function remedyFor(
  seen: Observation,
  rules: MatchRules,
): Remedy | undefined {
  const { varies = [] } = rules;
  const page = seen.expected.join("\n");
  const kinds = KIND_NAMES.filter((name) =>
    !varies.includes(name) && kindsOf([name])[0].shown.test(page)
  );
  // A long path would swallow a value inside it.
  const tries = kinds.includes("path")
    ? [kinds, kinds.filter((name) => name !== "path")]
    : [kinds];
  const looser = rules.match === "normal"
    ? ["words", "unordered"] as const
    : [];
  for (const match of kinds.length > 0 ? [undefined, ...looser] : looser) {
    const passesWith = (more: typeof kinds) =>
      judge(seen, {
        ...rules,
        match: match ?? rules.match,
        varies: [...varies, ...more],
      }).kind === "passed";
    let needed = tries.find(passesWith);
    if (!needed) continue;
    for (const name of kinds) {
      const others: typeof kinds = needed.filter((other) => other !== name);
      if (passesWith(others)) needed = others;
    }
    return {
      ...needed.length > 0 && { varies: needed },
      ...match && { match },
    };
  }
}
