import { relative } from "node:path";
import { hasFailed } from "../core/judge/outcome.ts";
import { failureLines } from "./failure.ts";
import type { CommandResult, FileResult } from "./results.ts";
import { painter, printable } from "./text.ts";

function encode(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent)
    .replaceAll("##[", "##\\[");
}

/** GitHub workflow commands for a document's failures and warnings; `root` is the repository's folder. */
export function annotationsFor(
  { path, commands, error }: FileResult,
  root: string,
): string[] {
  const fromRoot = relative(root, path);
  const file = encode(fromRoot.startsWith("../") ? path : fromRoot, /[%\n:,]/g);
  const annotations: string[] = [];
  const add = (level: string, line: number, message: string) => {
    const head = `::${level} file=${file},line=${line},title=rehearse`;
    annotations.push(`${head}::${encode(message, /[%\n]/g)}`);
  };
  // GitHub shows only ten errors for a step, so none is spent on a knock-on failure.
  const isCause = (result: CommandResult) =>
    hasFailed(result) && result.causedBy === undefined;
  if (error !== undefined) {
    const line = error.startsWith(`${path}:`)
      ? parseInt(error.slice(path.length + 1)) || 1
      : 1;
    if (!commands.some((result) => result.line === line && isCause(result))) {
      add("error", line, error);
    }
  }
  for (const result of commands) {
    if (isCause(result)) {
      const lines = [result.reason, ...failureLines(result, painter(false))];
      add("error", result.line, lines.join("\n"));
    }
    if (result.warning) add("warning", result.line, result.warning);
  }
  return annotations;
}
