import { type CodeBlock, isMarkdownTag } from "../model/blocks.ts";
import type { Unread } from "../model/report_data.ts";
import type { Readers } from "./context.ts";
import { CONSOLE_TAG, findOpening, REPL_TAG, SHELL_TAG } from "./prompts.ts";

/** Prompts that a reader knows at sight, each with a command after it. */
const FAMILIAR_PROMPT = new RegExp(
  `^\\s*(${
    [
      "(?:\\([\\w.@/-]+\\) ?)?(?:[~/][\\w./~-]*|[\\w.-]+@[\\w.-]+(?:[: ][^\\s$#%]*)?|\\[[\\w.-]+@[^\\]]+\\]) ?[$#%>]",
      "(?:\\([\\w.@/-]+\\) ?)?[$❯➜λ]",
      "(?:ba|z)?sh(?:-[\\d.]+)? ?[$#%]",
      ">>>",
      "In \\[\\d+\\]:",
      "irb[(:]\\S*[>*]",
      "(?:\\[\\d+\\] )?pry\\(\\S*\\)>",
      "iex(?:\\(\\S*\\))?>",
      "(?:mysql|sqlite|duckdb|redis|mongo|julia|scala|ghci|Prelude|jshell|php ?|MariaDB \\[\\S*\\]|[\\d.]+:6379)>",
      "\\w+=[*!]?#",
      "(?:PS )?[A-Z]:\\\\[^>]*>|PS(?: [^>]*)?>",
    ].join("|")
  })(?: +\\S|(?<=:\\\\.*)\\w)`,
);

/** The block, if it looks like an example; the caller has found that nothing reads it. */
export function unreadOf(block: CodeBlock, readers: Readers): Unread[] {
  const { line, language: tag, lines } = block;
  const isEmpty = lines.every((each) => each.trim() === "");
  if (isEmpty || isMarkdownTag(tag) || findOpening(block, readers)) return [];
  const at = lines.findIndex((each) => FAMILIAR_PROMPT.test(each));
  const prompt = FAMILIAR_PROMPT.exec(lines[at] ?? "")?.[1];
  const isCode =
    [CONSOLE_TAG, SHELL_TAG, REPL_TAG].some((tags) => tags.test(tag)) ||
    [...readers.adapters.values()].some(({ scriptLanguages, languages }) =>
      scriptLanguages?.test(tag) || languages?.includes(tag)
    );
  const reason =
    prompt && findOpening({ ...block, lines: [lines[at].trim()] }, readers)
      ? `text stands above its first prompt, "${prompt}"; tag it as console to read it`
      : prompt
      ? `"${prompt}" is not a known prompt; set the prompt option, or add an adapter`
      : tag === "output"
      ? "it is output that no command owns"
      : isCode &&
        "it has no prompt; put <!-- rehearse: run --> above it to run it as a program";
  return reason ? [{ line, tag, reason }] : [];
}
