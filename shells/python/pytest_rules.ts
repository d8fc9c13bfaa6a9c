/** Under pytest an example is judged as doctest would judge it, with the flags that pytest has for it. */
import type { MatchRules } from "../../src/core/match/compare.ts";
import type { Change } from "../../src/core/match/line_change.ts";
import type { Tolerance } from "../../src/core/match/tolerance.ts";
import type { Result } from "../../src/core/model/ending.ts";
import { doctestTolerance } from "./doctest.ts";
import { BLANK, doctestPasses, HEADER } from "./doctest_checker.ts";
import type { Flags } from "./flags.ts";
import { pythonNotation } from "./notation.ts";

function toleranceFor({ output, forms }: Result, flags: Flags): Tolerance {
  const hasRaised = forms?.error !== undefined;
  const judged = hasRaised ? `${HEADER}\n${forms.error}` : output;
  const passes = (expected: readonly string[]) =>
    doctestPasses(expected, judged, hasRaised, flags);
  return {
    ...doctestTolerance,
    // pytest has checked the flags, and may know more of them than we do.
    caution: undefined,
    accepts: () => true,
    rejects: ({ command, expected }) =>
      !passes(expected) && !pythonNotation.isEmpty(command),
    restyle(changes, ...rest) {
      const usual = doctestTolerance.restyle?.(changes, ...rest) ?? [];
      const kept = usual.filter(({ kind }) => kind !== "removed");
      if (passes(kept.map(({ text }) => text))) return usual;
      // A line that was kept differs in what a plain run forgives, such as an address.
      const lines = judged.replace(/\n$/, "").split("\n");
      if (hasRaised) lines.splice(1, 0, "  ...");
      return [
        ...changes.filter(({ kind }) => kind !== "added")
          .map((change): Change => ({ ...change, kind: "removed" })),
        ...lines.map((line): Change => ({
          kind: "added",
          text: line.trim() === "" ? BLANK : line,
        })),
      ];
    },
  };
}

/** No option of ours loosens or tightens these rules. Only an example that pytest's driver ran has flags. */
export function pytestRules(result: Result, rules: MatchRules): MatchRules {
  const names = result.forms?.flags?.split(" ");
  return names === undefined ? rules : {
    match: "normal",
    "exit-codes": "documented",
    "undocumented-output": "fail",
    replace: [],
    "doctest-flags": ["-ELLIPSIS", ...names.map((name) => `+${name}`)],
    tolerance: toleranceFor(
      result,
      Object.fromEntries(names.map((name) => [name, true])),
    ),
  };
}
