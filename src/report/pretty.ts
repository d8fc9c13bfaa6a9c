import type { Summary } from "../core/model/report_data.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import {
  asFailure,
  type CommandResult,
  failuresIn,
  type FileResult,
  statusOf,
  summarize,
} from "./results.ts";
import { headOf, oneLine, type Paint, plural } from "./text.ts";

export interface PrettyOptions {
  readonly paint: Paint;
  readonly isQuiet?: boolean;
  readonly isVerbose?: boolean;
}

const MOST_LINES_LISTED = 10;
const SLOWEST_SHOWN = 5;
const FAILURE_LABELS = { failed: "FAIL", error: "ERROR", known: "known" };

function styleOf(label: string) {
  if (label === "FAIL" || label === "ERROR") return "red";
  return label === "pass" || label === "fixed" ? "green" : "yellow";
}

/** Such as `3 passed, 1 skipped`. A run's total names those that passed and failed even if there are none. */
export function countsOf(summary: Summary, isTotal = false): string {
  return (["passed", "failed", "skipped", "fixed", "known"] as const)
    .filter((name, at) => summary[name] > 0 || (isTotal && at < 2))
    .map((name) => `${summary[name]} ${name}`).join(", ");
}

/** Says which later failures one has led to. */
function causeLine(effects: readonly CommandResult[]): string {
  const lines = effects.map(({ line }) => `${line}`);
  if (lines.length > MOST_LINES_LISTED) {
    lines.splice(MOST_LINES_LISTED, Infinity, "…");
  }
  const places = `${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}`;
  const count = plural(effects.length, "more failure");
  return `this is the likely cause of ${count} (${places}); -v shows them`;
}

/** One document's part of the report. */
export async function prettyFile(
  file: FileResult,
  { paint, isQuiet, isVerbose }: PrettyOptions,
): Promise<string[]> {
  const { commands, warnings = [], unread, failsUnread } = file;
  const path = oneLine(file.path);
  const failures = commands.filter(hasFailed);
  const details = commands.some(({ status }) => status in FAILURE_LABELS)
    ? await import("./failure.ts")
    : undefined;
  const effects = Map.groupBy(failures, ({ causedBy }) => causedBy);
  const skips = Map.groupBy(
    commands.filter(({ status }) => status === "skipped"),
    ({ reason }) => reason,
  );
  const head = (label: string, line: number, text: string) =>
    `${paint(styleOf(label), label.padEnd(5))} ${path}:${line}: ${
      oneLine(text)
    }`;

  function entry(result: CommandResult): string | string[] {
    const { status, line, reason = "", command, causedBy } = result;
    if (status === "passed") {
      return isVerbose ? head("pass", line, headOf(command)) : [];
    }
    if (status === "fixed") return head("fixed", line, headOf(command));
    if (result.isInPatch) return head("drift", line, headOf(command));
    if (status === "skipped") {
      const group = skips.get(reason) ?? [];
      const text = isVerbose
        ? `${headOf(command)} (${reason})`
        : `${reason} (${plural(group.length, "command")})`;
      const isShown = isVerbose || (!isQuiet && group[0] === result);
      return isShown ? head("skip", line, text) : [];
    }
    if (!isVerbose && (status === "known" || causedBy !== undefined)) return [];
    const body = details?.failureLines(result, paint) ?? [];
    const caused = effects.get(line);
    if (caused && !isVerbose) body.push(causeLine(caused));
    const top = head(FAILURE_LABELS[status], line, reason.slice(0, 300));
    return [top, ...body.map((text) => `  ${text}`), ""];
  }

  const lines = [
    ...commands.flatMap(entry),
    ...warnings.map(({ line, message }) => head("warn", line, message)),
    ...commands.flatMap(({ line, warning, command }) =>
      warning ? head("warn", line, `${headOf(command, 40)}: ${warning}`) : []
    ),
    ...(isVerbose || failsUnread ? unread : []).map(asFailure)
      .map(({ line, reason }) =>
        head(failsUnread ? "FAIL" : "unread", line, reason)
      ),
  ];
  const summary = summarize([file]);
  if (isQuiet || file.error || failures.length > 0) return lines;
  if (summary.passed + summary.fixed + summary.known > 0) {
    lines.push(`${paint("green", "ok   ")} ${path} (${countsOf(summary)})`);
  } else if (isVerbose && summary.skipped === 0) {
    lines.push(`${paint("dim", "none ")} ${path} (no transcript)`);
  }
  return lines;
}

/** The compact form of that: a line for each failure, as a compiler would write it. */
export function compactFile(file: FileResult): string[] {
  return failuresIn(file)
    .map(({ line, reason }) => oneLine(`${file.path}:${line}: ${reason}`));
}

function slowest(files: readonly FileResult[]): string[] {
  const rows = files
    .flatMap(({ path, commands }) => commands.map((it) => ({ path, ...it })))
    .filter(({ status }) => status !== "skipped")
    .sort((a, b) => b.durationMs - a.durationMs)
    .slice(0, SLOWEST_SHOWN)
    .map(({ path, line, command, durationMs }) => {
      const time = `${durationMs} ms`.padStart(10);
      return `${time}  ${oneLine(path)}:${line}: ${headOf(command, 60)}`;
    });
  return rows.length === 0 ? [] : ["", "Slowest commands:", ...rows, ""];
}

/** The end of the report. */
export function prettySummary(
  files: readonly FileResult[],
  { paint, isVerbose }: PrettyOptions,
): string[] {
  const summary = summarize(files);
  const faulty = files.filter(({ error }) => error).length;
  const unfixed = Map.groupBy(
    files.flatMap(({ commands }) => commands.filter(({ unfixed }) => unfixed)),
    ({ unfixed }) => unfixed,
  );
  const text = `${countsOf(summary, true)} in ${plural(files.length, "file")}` +
    (faulty > 0 ? `; ${plural(faulty, "file")} with an error` : "") +
    (summary.unread > 0
      ? `; ${plural(summary.unread, "block")} not read (--list says why)`
      : "");
  const hasRun = summary.passed + summary.fixed > 0;
  const style = statusOf(files, true) > 0 ? "red" : hasRun ? "green" : "yellow";
  return [
    ...isVerbose ? slowest(files) : [],
    ...[...unfixed].map(([why, { length }]) => `${length} not fixed: ${why}`),
    paint(style, text),
  ];
}
