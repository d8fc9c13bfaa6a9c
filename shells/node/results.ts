/** A statement may print and also have a value, and node can spell each in two ways. The page says which it shows. */
import { matchLines, outputLines } from "../../src/core/match/compare.ts";
import type { MatchRules } from "../../src/core/match/compare.ts";
import { isLiteral, parseLiteral } from "../../src/core/match/value/parse.ts";
import { callerOutput } from "../repl/caller_output.ts";
import { pastedTolerance } from "./tolerance.ts";

/** What the driver recorded of a statement, over all the times that it ran. Each text ends its line. */
export interface Trace {
  readonly printed: string;
  /** The same, with each lone argument of `console.log` as a whole literal. */
  readonly logged: string;
  /** As the REPL would show it. */
  readonly value: string;
  /** The same, with nothing cut short. */
  readonly whole: string;
  /** Given if the value is a promise: how it stands now. */
  readonly promise?: string;
  readonly isPending?: boolean;
  /** What earlier statements printed in the meantime. */
  readonly others: string;
  /** Whether a line with a result of its own has printed too, which `printed` leaves out. */
  readonly isShownInside?: boolean;
  /** What was thrown or rejected. */
  readonly error: string;
}

const NOTHING = /^(undefined\n)*$/;
const RULES: MatchRules = {
  match: "normal",
  "exit-codes": "documented",
  "undocumented-output": "fail",
  replace: [],
  tolerance: pastedTolerance,
};

export function fits(
  expected: readonly string[],
  output: string,
  tolerance = pastedTolerance,
): boolean {
  const rules = { ...RULES, tolerance };
  const actual = outputLines(output, rules);
  return matchLines({ expected, actual }, "", rules) !== undefined;
}

/**
 * How many levels of a value to write out for these lines, or 0 if they show no literal or
 * node's own cut. Without a bound, a socket's tangle of objects would take minutes.
 */
export function depthFor(shown: readonly string[]): number {
  const text = shown.join("\n");
  if (!/[[{<'"`]/.test(text) || /\.\.\. \d+ more /.test(text)) return 0;
  let [depth, deepest] = [0, 0];
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + ("[{".includes(bracket) ? 1 : -1));
    deepest = Math.max(deepest, depth);
  }
  return deepest + 6;
}

/** The forms that a result comment may show, the likeliest first. */
function formsOf(trace: Trace, shown: readonly string[]): string[] {
  const { printed, logged, value, whole, promise, others, error } = trace;
  if (error) return [printed + error, error];
  const literal = parseLiteral(shown.join("\n"), "javascript");
  const isValue = literal !== "not-literals";
  const values = isValue ? [whole, value] : [value, whole];
  if (printed === "") return [...promise ? [promise] : [], ...values, others];
  const isString = typeof literal === "object" && literal.type === "string";
  const prints = isValue && (isString || !/^['"`]/.test(logged))
    ? [logged, printed]
    : [printed, logged];
  if (NOTHING.test(value) || promise) return prints;
  return isValue && !isLiteral(printed, "javascript")
    ? [...values, ...prints]
    : [...prints, ...values];
}

/** The form that the comment shows, or else the one that a fix should write. */
export function resultFor(
  trace: Trace,
  shown: readonly string[],
): { readonly output: string; readonly isShown: boolean } {
  const forms = [...new Set(formsOf(trace, shown))];
  // What was printed or echoed comes before an equal form, for `match: exact`.
  const plain = trace.error ? "" : trace.printed || trace.value;
  const found = plain === `${shown.join("\n")}\n`
    ? plain
    : forms.find((form, at) => (form || at === 0) && fits(shown, form));
  return { output: found ?? forms[0], isShown: found !== undefined };
}

/** The same for a top-level statement. `whole` has all that was printed while it ran. */
export function callerResultFor(
  own: Trace,
  whole: Trace,
  shown: readonly string[],
): string {
  const all = resultFor(whole, shown);
  if (!own.isShownInside || all.isShown) return all.output;
  const { output, isShown } = resultFor(own, shown);
  return isShown
    ? output
    : callerOutput({ own: output, whole: all.output }, shown);
}

/** Whether waiting may bring what the comment shows. */
export function mayComeLater(trace: Trace, shown: readonly string[]): boolean {
  const { printed, value, error, isPending } = trace;
  if (error || resultFor(trace, shown).isShown) return false;
  if (isPending) return true;
  return printed === ""
    ? NOTHING.test(value) || !isLiteral(value, "javascript")
    : printed.split("\n").length <= shown.length;
}

/** A block's last value, if its output block has room for it below what was printed. */
export function cellValueFor(
  { printed, value, whole, promise }: Trace,
  shown: readonly string[],
): string {
  if (NOTHING.test(value)) return "";
  const end = shown.findLastIndex((line) => line.trim() !== "") + 1;
  const start = shown.findLastIndex((line) => /^[^\s\]}]/.test(line));
  const last = shown.slice(Math.max(start, 0), end);
  const lines = outputLines(printed, RULES);
  if (lines.length > 0 && fits(shown, printed)) return "";
  const found = [value, whole].find((form) => fits(last, form));
  const hasRoom = lines.length === 0 || end > lines.length;
  // A promise, a timer or a server is not what a script is run for.
  const isData = !promise && (isLiteral(value, "javascript") || !lines.length);
  return found && last[0]?.trim() !== "..."
    ? found
    : hasRoom && isData
    ? value
    : "";
}
