/** What Markdown would take for markup. Within a word, `_` is not. */
const MARKUP =
  /[|*`]|\\(?=[^\w\s])|(?<![^\W_])_|_(?![^\W_])|<(?=[a-z/!?])|&(?=#?\w+;)|\](?=\()|~(?=~)/gi;

/** Writes a value so that a Markdown table shows it as text. */
export function escapeCell(value: string): string {
  return value.replace(MARKUP, "\\$&").replaceAll("\n", "<br>");
}

/** The text that a Markdown cell shows. */
export function unescapeCell(cell: string): string {
  const code = /^`([^`]+)`$/.exec(cell)?.[1];
  if (code !== undefined) return code.replaceAll("\\|", "|");
  return cell.replace(/^\*\*(.*[^\\])\*\*$/, "$1")
    .replace(/\\([!-/:-@[-`{-~])|<br ?\/?>/g, (_, text = "\n") => text);
}
