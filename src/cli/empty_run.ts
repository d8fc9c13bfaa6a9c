import type { Unread } from "../core/model/report_data.ts";
import { plural } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { printError } from "./output.ts";

const MOST_SHOWN = 5;

type Files = readonly { path: string; unread: readonly Unread[] }[];

/** The first blocks that are not read, each with the reason. */
export function unreadLines(files: Files): string[] {
  const lines = files.flatMap(({ path, unread }) =>
    unread.map(({ line, reason }) => `  ${path}:${line}: ${reason}`)
  );
  return lines.length === 0 ? [] : [
    `Not read: ${plural(lines.length, "block")}.`,
    ...lines.slice(0, MOST_SHOWN),
  ];
}

/** Says what a run with nothing to check saw, and how to read it. */
export function explainEmptyRun(
  files: Files,
  { switches }: Invocation,
): void {
  printError([
    files.length === 0
      ? "nothing to check: no Markdown file was found, or every one is excluded"
      : "nothing to check: no transcript was found. A transcript is a code block " +
        'whose first line has a prompt, such as "$ ", ">>> " or "postgres=# "',
    ...unreadLines(files),
    ...switches.has("list")
      ? []
      : ["rehearse --adopt tries ways to read more."],
    "Pass --allow-empty if nothing is expected.",
  ].join("\n  "));
}
