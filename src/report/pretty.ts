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

function counts(
  { passed, failed, skipped, fixed, known }: Summary,
  showsZeros = false,
): string {
  return [
    (passed > 0 || showsZeros) && `${passed} passed`,
    (failed > 0 || showsZeros) && `${failed} failed`,
    skipped > 0 && `${skipped} skipped`,
    fixed > 0 && `${fixed} fixed`,
    known > 0 && `${known} known`,
  ].filter(Boolean).join(", ");
}

/** Says which later failures one has led to. */
function causeLine(effects: readonly CommandResult[]): string {
  const lines = effects.slice(0, MOST_LINES_LISTED).map(({ line }) =>
    `${line}`
  );
  if (effects.length > lines.length) lines.push("…");
  const places = `${effects.length === 1 ? "line" : "lines"} ${
    lines.join(", ")
  }`;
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
      if (isVerbose) {
        return head("skip", line, `${headOf(command)} (${reason})`);
      }
      const group = skips.get(reason) ?? [];
      if (isQuiet || group[0] !== result) return [];
      return head(
        "skip",
        line,
        `${reason} (${plural(group.length, "command")})`,
      );
    }
    if (!isVerbose && (status === "known" || causedBy !== undefined)) return [];
    const body = details?.failureLines(result, paint) ?? [];
    const caused = effects.get(line);
    if (caused && !isVerbose) body.push(causeLine(caused));
    return [
      head(FAILURE_LABELS[status], line, reason.slice(0, 300)),
      ...body.map((text) => `  ${text}`),
      "",
    ];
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
    lines.push(`${paint("green", "ok   ")} ${path} (${counts(summary)})`);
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
  const text = `${counts(summary, true)} in ${plural(files.length, "file")}` +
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
