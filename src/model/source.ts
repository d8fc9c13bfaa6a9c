/** A document's text, cut so that it can be put together again byte for byte. */
export interface Source {
  /** The byte-order mark, or nothing. */
  readonly mark: string;
  readonly lines: readonly string[];
  /** Each line's end; empty for a last line that has none. */
  readonly endings: readonly string[];
}

export function splitSource(text: string): Source {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const lines = text.slice(mark.length).split(/\r\n|\n|\r/);
  const endings: string[] = text.match(/\r\n|\n|\r/g) ?? [];
  if (lines.at(-1) === "") lines.pop();
  else endings.push("");
  return { mark, lines, endings };
}

/** The lines of front matter: `from` is the one after its first rule, and `to` its last rule. */
export interface FrontMatter {
  readonly from: number;
  /** Undefined if it is never closed. */
  readonly to: number | undefined;
}

const KEY = /^\s*(["']?)[\w$.-]+\1 *:(\s|$)/;

/** A page may also open with a horizontal rule, so only a `key:` after it makes front matter. */
export function findFrontMatter(
  lines: readonly string[],
): FrontMatter | undefined {
  const from = lines.findIndex((line) => line.trim() !== "") + 1;
  if (lines[from - 1]?.trimEnd() !== "---") return undefined;
  const end = lines.findIndex((line, at) =>
    at >= from && /^(---|\.\.\.)\s*$/.test(line)
  );
  const body = lines.slice(from, end === -1 ? undefined : end);
  const first = body.find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  const isOurs = body.some((line) => /^\s*rehearse *:/i.test(line));
  if (end === -1) {
    return isOurs && KEY.test(first) ? { from, to: undefined } : undefined;
  }
  // "Note: ..." under a rule and a blank line is prose.
  const opensWithKey = KEY.test(first) && body[0].trim() !== "";
  return opensWithKey || isOurs ? { from, to: end } : undefined;
}

/** Removes the indentation that all the lines with text share. */
export function dedent(lines: readonly string[]): readonly string[] {
  let shared: string | undefined;
  for (const line of lines) {
    if (line.trim() === "") continue;
    shared ??= /^[ \t]*/.exec(line)?.[0] ?? "";
    while (!line.startsWith(shared)) shared = shared.slice(0, -1);
    if (shared === "") return lines;
  }
  return lines.map((line) => line.slice(shared?.length));
}
