import type { Summary } from "../core/model/report_data.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import { failureLines } from "./failure.ts";
import {
  type CommandResult,
  type FileResult,
  statusOf,
  summarize,
} from "./results.ts";
import { headOf, oneLine, type Paint, plural } from "./text.ts";

export interface PrettyOptions {
  readonly paint: Paint;
  readonly detail: "quiet" | "normal" | "verbose";
}

const MOST_LINES_LISTED = 10;
const SLOWEST_SHOWN = 5;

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

function lineList(results: readonly CommandResult[]): string {
  const lines = results.slice(0, MOST_LINES_LISTED).map(({ line }) => line)
    .join(", ");
  return `${results.length === 1 ? "line" : "lines"} ${lines}${
    results.length > MOST_LINES_LISTED ? ", …" : ""
  }`;
}

function warningsOf(
  { commands, warnings = [] }: FileResult,
): { line: number; message: string }[] {
  return [
    ...warnings,
    ...commands.flatMap(({ line, warning, command }) =>
      warning ? [{ line, message: `${headOf(command, 40)}: ${warning}` }] : []
    ),
  ];
}

/** One document's part of the report. */
export function prettyFile(
  file: FileResult,
  { paint, detail }: PrettyOptions,
): string[] {
  const path = oneLine(file.path);
  const isVerbose = detail === "verbose";
  const failures = file.commands.filter(hasFailed);
  const effects = Map.groupBy(
    isVerbose ? [] : failures,
    ({ causedBy }) => causedBy,
  );
  const skips = Map.groupBy(
    file.commands.filter(({ status }) => status === "skipped"),
    ({ reason }) => reason,
  );

  function entry(result: CommandResult): string[] {
    const { status, line, reason = "", command, causedBy } = result;
    const head = (style: Parameters<Paint>[0], label: string, text: string) =>
      `${paint(style, label.padEnd(5))} ${path}:${line}: ${text}`;
    if (status === "passed") {
      return isVerbose ? [head("green", "pass", headOf(command))] : [];
    }
    if (status === "fixed") return [head("green", "fixed", headOf(command))];
    if (result.isInPatch) return [head("yellow", "drift", headOf(command))];
    if (status === "known") {
      if (!isVerbose) return [];
      return [
        head("yellow", "known", oneLine(reason.slice(0, 300))),
        ...failureLines(result, paint).map((text) => `  ${text}`),
        "",
      ];
    }
    if (status === "skipped") {
      const group = skips.get(reason) ?? [];
      if (isVerbose) {
        return [
          head("yellow", "skip", `${headOf(command)} (${oneLine(reason)})`),
        ];
      }
      if (detail === "quiet" || group[0] !== result) return [];
      return [
        head(
          "yellow",
          "skip",
          `${oneLine(reason)} (${plural(group.length, "command")})`,
        ),
      ];
    }
    if (causedBy !== undefined && !isVerbose) return [];
    const caused = effects.get(line) ?? [];
    const body = failureLines(result, paint);
    if (caused.length > 0) {
      body.push(
        `this is the likely cause of ${
          plural(caused.length, "more failure")
        } (${lineList(caused)}); -v shows them`,
      );
    }
    return [
      head(
        "red",
        status === "error" ? "ERROR" : "FAIL",
        oneLine(reason.slice(0, 300)),
      ),
      ...body.map((text) => `  ${text}`),
      "",
    ];
  }

  const note = (label: string, line: number, text: string) =>
    `${
      paint(label === "FAIL" ? "red" : "yellow", label.padEnd(5))
    } ${path}:${line}: ${oneLine(text)}`;
  const lines = [
    ...file.commands.flatMap(entry),
    ...warningsOf(file).map(({ line, message }) => note("warn", line, message)),
    ...(isVerbose || file.failsUnread ? file.unread : []).map((
      { line, reason },
    ) =>
      note(
        file.failsUnread ? "FAIL" : "unread",
        line,
        `this block is not read: ${reason}`,
      )
    ),
  ];
  const summary = summarize([file]);
  if (detail === "quiet" || file.error || failures.length > 0) return lines;
  if (summary.passed + summary.fixed + summary.known > 0) {
    lines.push(`${paint("green", "ok   ")} ${path} (${counts(summary)})`);
  } else if (isVerbose && summary.skipped === 0) {
    lines.push(`${paint("dim", "none ")} ${path} (no transcript)`);
  }
  return lines;
}

function slowest(files: readonly FileResult[]): string[] {
  const rows = files
    .flatMap(({ path, commands }) =>
      commands.map((result) => ({ path, ...result }))
    )
    .filter(({ status }) => status !== "skipped")
    .sort((a, b) => b.durationMs - a.durationMs)
    .slice(0, SLOWEST_SHOWN)
    .map(({ path, line, command, durationMs }) =>
      `${`${durationMs} ms`.padStart(10)}  ${oneLine(path)}:${line}: ${
        headOf(command, 60)
      }`
    );
  return rows.length === 0 ? [] : ["", "Slowest commands:", ...rows, ""];
}

/** The end of the report. */
export function prettySummary(
  files: readonly FileResult[],
  { paint, detail }: PrettyOptions,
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
  return [
    ...detail === "verbose" ? slowest(files) : [],
    ...[...unfixed].map(([reason, { length }]) =>
      `${length} not fixed: ${reason}`
    ),
    paint(
      statusOf(files, true) > 0 ? "red" : hasRun ? "green" : "yellow",
      text,
    ),
  ];
}
