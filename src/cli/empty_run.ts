import { findFiles } from "../app/find_files.ts";
import type { Unread } from "../model/report_data.ts";
import { statOf } from "../os/text_file.ts";
import { plural } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { printError } from "./output.ts";

const MOST_SHOWN = 5;

/** Says what a run with nothing to check saw, and how to read it. */
export function explainEmptyRun(
  files: readonly { path: string; unread: readonly Unread[] }[],
  { paths }: Invocation,
): void {
  const unread = files.flatMap(({ path, unread }) =>
    unread.map(({ line, reason }) => `  ${path}:${line}: ${reason}`)
  );
  const others = paths.filter((path) => statOf(path)?.isDirectory)
    .flatMap((path) => findFiles(`${path}/**/*.{rst,adoc,py}`))
    .filter(({ fault }) => !fault);
  printError([
    files.length === 0
      ? "nothing to check: no Markdown file was found, or every one is excluded"
      : "nothing to check: no transcript was found. A transcript is a code block " +
        'whose first line has a prompt, such as "$ ", ">>> " or "postgres=# "',
    ...unread.length > 0
      ? [`Not read: ${plural(unread.length, "block")}.`]
      : [],
    ...unread.slice(0, MOST_SHOWN),
    ...others.length > 0
      ? [
        `Passed over: ${
          plural(others.length, "file")
        } of other formats, such as ${others[0].path}.`,
      ]
      : [],
    "Pass --allow-empty if that is expected.",
  ].join("\n  "));
}
