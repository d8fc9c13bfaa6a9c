import { changesFor } from "../match/changes.ts";
import { MOST_ALIGNED_LINES } from "../match/line_change.ts";
import { comparisonOf, type MatchRules } from "../match/compare.ts";
import { KIND_NAMES, kindsOf } from "../match/kinds.ts";
import { commentsStart, type Observation } from "../match/observation.ts";
import { comparesValues, values } from "../match/values.ts";
import type { Missing, Problem, Remedy } from "../model/problem.ts";
import { wantsTerminal } from "../read/steps.ts";
import type { Mismatch, Outcome } from "./outcome.ts";
import { needsTerminal } from "../../guess/terminal_signs.ts";
import { judge } from "./verdict.ts";

/** How far back the cause of a failure is looked for. */
const MOST_SUSPECTS = 200;

const DIFFERENCES = ["wrong-output", "wrong-status", "hidden-error"];

const TYPED_INPUT =
  /^(>>>|[$❯]|[a-z][\w-]*(=#|=?>)|irb\S+[>*]|In \[\d+\]:|\S*\w@[\w.-]+[^$#%]{0,80}[$#%]) \S|^\^[CD]$/;

/** What the command lacked, unless the page shows that too. */
function missingIn({ seen, rules, actual = "" }: Mismatch) {
  const [missing, shown] = [actual, seen.expected.join("\n")].map((text) =>
    rules.tolerance.missing?.map(([kind, message]) => ({
      kind,
      name: message.exec(text)?.[1],
    }))
      .find((each): each is Missing => each.name !== undefined)
  );
  return missing?.name === shown?.name ? undefined : missing;
}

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

function remedyOf(
  { seen, rules, problem, step, changes }: Mismatch,
): Remedy | undefined {
  if (changes === undefined || problem.kind !== "wrong-output") return;
  const remedy = remedyFor(seen, rules);
  const lacksTerminal = !remedy?.varies && !wantsTerminal(step) &&
    step.kind === "command" && needsTerminal(seen, changes);
  return lacksTerminal ? { ...remedy, terminal: true } : remedy;
}

/** What lies behind a difference between a command and its page. */
function refined(mismatch: Mismatch, isTooDeep: boolean): Problem {
  const { seen, rules, problem, missing } = mismatch;
  if (!DIFFERENCES.includes(problem.kind)) return problem;
  if (missing) return { kind: "missing", missing };
  const remedy = remedyOf(mismatch);
  const isTyped = (line: string) => TYPED_INPUT.test(line);
  if (seen.expected.some(isTyped) && !seen.actual.some(isTyped)) {
    return { kind: "typed-input", remedy };
  }
  if (problem.kind !== "wrong-output") return problem;
  if (isTooDeep) return { kind: "too-deep", limit: values().MAX_DEPTH };
  if (
    rules.varies?.length &&
    judge(seen, { ...rules, bindings: undefined }).kind === "passed"
  ) return { kind: "id-conflict" };
  const showsNothing = commentsStart(seen.expected, rules) === 0;
  return !remedy && showsNothing && seen.exitCode === 0
    ? { kind: "undocumented-output" }
    : { kind: "wrong-output", remedy };
}

function mentions(command: string, name: string): boolean {
  return command.includes(name) &&
    (/\W/.test(name) || new RegExp(`\\b${name}\\b`).test(command));
}

/** The line of the earlier failure that most likely led to this one. */
function likelyCause(
  { rules, step, missing, actual = "" }: Mismatch,
  failures: readonly Outcome[],
): number | undefined {
  const suspects = failures.slice(-MOST_SUSPECTS).filter(({ exitCode }) =>
    exitCode !== 0
  );
  const cause = rules.tolerance.blamesEarlierFailure?.(actual)
    ? suspects.findLast((each) =>
      each.step.adapter?.name === step.adapter?.name
    )
    : missing &&
      suspects.findLast((each) =>
        each.missing?.name === missing.name ||
        mentions(each.step.text, missing.name)
      );
  return cause?.causedBy ?? cause?.step.line;
}

/** Says why a command failed and what would mend its page, given the document's failures before it. */
export function diagnose(
  mismatch: Mismatch,
  failures: readonly Outcome[],
): Mismatch {
  const { seen, rules } = mismatch;
  // This comes first, while the verdict's values are still parsed.
  const isTooDeep = mismatch.problem.kind === "wrong-output" &&
    comparesValues(rules) &&
    values().isTooDeep(comparisonOf(seen, seen.command, rules));
  const changes = seen.actual.length <= MOST_ALIGNED_LINES
    ? changesFor(seen, rules)
    : undefined;
  const found = { ...mismatch, missing: missingIn(mismatch), changes };
  const causedBy = likelyCause(found, failures);
  return { ...found, problem: refined(found, isTooDeep), causedBy };
}
