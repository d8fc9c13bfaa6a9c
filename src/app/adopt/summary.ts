import type { Problem } from "../../model/problem.ts";
import type { CommandResult } from "../../report/results.ts";
import { oneLine, plural } from "../../report/text.ts";
import { hasFailed } from "../../judge/outcome.ts";
import type { Settled } from "./settle.ts";

const MOST_CAUSES = 5;
const NOT_FOUND = 127;

const CAUSES: Partial<Record<Problem["kind"], string>> = {
  timeout: "it ran past the timeout",
  "wrong-folder": "it failed to change folder",
  "typed-input": "it waits for typed input",
  missing: "a file, module, name or table is missing",
};

function causeOf(
  { problem, causedBy, exitCode, reason = "" }: CommandResult,
): string {
  if (causedBy !== undefined) return "an earlier failure on its page";
  if (exitCode === NOT_FOUND) return "a program was not found";
  return (problem && CAUSES[problem.kind]) ??
    (exitCode
      ? "the command ended with an error"
      : oneLine(reason.slice(0, 80)));
}

/** What is guarded now, and why the rest is not. */
export function summaryOf({ pages, excluded }: Settled): string[] {
  const results = pages.flatMap(({ results }) => results);
  const entries = pages.flatMap(({ entries }) => entries).filter(({ by }) =>
    !by
  );
  const count = (wanted: string) =>
    results.filter(({ status }) => status === wanted).length;
  const failures = results.filter(hasFailed);
  const guarded = Math.max(
    0,
    count("passed") + failures.length - entries.length,
  );
  const flaky = entries.filter(({ flaky }) => flaky).length;
  const causes = [...Map.groupBy(failures, causeOf)]
    .sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_CAUSES);
  return [
    `Guarded now: ${guarded} of ${plural(results.length, "example")}.`,
    count("skipped") > 0 && `Skipped: ${count("skipped")}.`,
    excluded > 0 &&
    `Excluded, since they cannot run: ${plural(excluded, "file")}.`,
    entries.length > 0 &&
    `Known failures: ${entries.length}${
      flaky ? `, ${flaky} of them only now and then` : ""
    }. The commonest causes:`,
    ...causes.map(([cause, { length }]) =>
      `${String(length).padStart(7)}  ${cause}`
    ),
  ].filter((line): line is string => line !== false);
}
