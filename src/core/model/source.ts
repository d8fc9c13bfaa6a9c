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
  const lines = text.slice(mark.length).split(
    text.includes("\r") ? /\r\n|\n|\r/ : "\n",
  );
  const endings: string[] = text.match(/\r\n|\n|\r/g) ?? [];
  if (lines.at(-1) === "") lines.pop();
  else endings.push("");
  return { mark, lines, endings };
}

/** The lines from `from` up to `to`, counted from 0, give way to `lines`. */
export interface Splice {
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
}

/** The text with these changes; every other byte stays as it was. */
export function spliced(
  { mark, lines, endings }: Source,
  splices: readonly Splice[],
): string {
  const endingAt = (at: number) => endings[at] || endings[0] || "\n";
  const kept = lines.map((line, at) => line + endingAt(at));
  const added: string[] = [];
  for (const { from, to, lines } of splices) {
    const ending = endingAt(to > from ? from : from - 1);
    const text = lines.map((line) => line + ending).join("");
    if (to === from) added[from] = (added[from] ?? "") + text;
    else kept.fill("", from, to)[from] = text;
  }
  const text = [...kept, ""].map((line, at) => (added[at] ?? "") + line).join(
    "",
  );
  return mark +
    (endings.at(-1) === "" ? text.replace(/(\r\n|\n|\r)$/, "") : text);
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
