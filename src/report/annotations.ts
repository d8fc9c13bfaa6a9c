import { relative } from "node:path";
import { type FileResult, hasFailed } from "../run/results.ts";
import { failureLines } from "./failure.ts";
import { painter, printable } from "./text.ts";

function encode(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent).replaceAll(
    "##[",
    "##\\[",
  );
}

function annotation(file: string, line: number, message: string): string {
  const place = `file=${encode(file, /[%\n:,]/g)},line=${line}`;
  return `::error ${place},title=rehearse::${encode(message, /[%\n]/g)}`;
}

/** GitHub workflow commands for a document's failures; `root` is the repository's folder. */
export function annotationsFor(
  { path, commands, error }: FileResult,
  root: string,
): string[] {
  const fromRoot = relative(root, path);
  const file = fromRoot.startsWith("../") ? path : fromRoot;
  // GitHub shows only ten errors for a step, so none is spent on a knock-on failure.
  const causes = commands.filter((result) =>
    hasFailed(result) && result.causedBy === undefined
  );
  const failures = causes.map((result) =>
    annotation(
      file,
      result.line,
      [result.reason, ...failureLines(result, painter(false))].join("\n"),
    )
  );
  if (error === undefined) return failures;
  const line = error.startsWith(`${path}:`)
    ? parseInt(error.slice(path.length + 1)) || 1
    : 1;
  const isCovered = commands.some((result) =>
    result.line === line && hasFailed(result)
  );
  return isCovered ? failures : [annotation(file, line, error), ...failures];
}
