// deno-lint-ignore-file no-control-regex
import { failureLines } from "./failure.ts";
import type { CommandResult } from "./results.ts";
import { printable } from "./text.ts";

/** Line ends are escaped too, so that no text ends an HTML block in Markdown, or reaches a CI log as a workflow command. */
function entities(text: string): string {
  return text.toWellFormed().replace(
    /[&<>"'\n]|(?<=##)\[/g,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

/** Text that stays text in HTML. */
export function html(text: string): string {
  return entities(printable(text));
}

/** The body of a failure, with a class for each of its colours. */
export function failureHtml(result: CommandResult): string {
  // Those lines hold no control characters of their own.
  const lines = failureLines(
    result,
    (style, text) => `\x01${style}\x02${text}\x03`,
  );
  const body = entities(lines.join("\n"))
    .replace(/\x01(\w+)\x02/g, '<span class="$1">').replaceAll(
      "\x03",
      "</span>",
    );
  return `<pre>${body}</pre>`;
}
