import type { Splice } from "../core/model/source.ts";

const TAB_STOP = 8;

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

/** Tabs as Python and docutils expand them: each character is one column wide. */
export function expandTabs(line: string): string {
  if (!line.includes("\t")) return line;
  let shift = 0;
  return line.replace(/\t/g, (_, at: number) => {
    const width = TAB_STOP - (at + shift) % TAB_STOP;
    shift += width - 1;
    return " ".repeat(width);
  });
}

export function marginOf(line: string): string {
  return line.slice(0, line.search(/[^ \t]|$/));
}

/** The column of a line's first character. */
export function indentOf(line: string): number {
  return expandTabs(line).search(/[^ ]|$/);
}

/** The least indentation among the lines with text. */
export function sharedIndent(lines: readonly string[]): number {
  return lines.reduce(
    (least, line) => isBlank(line) ? least : Math.min(least, indentOf(line)),
    Infinity,
  );
}

/** Cuts a line at a column of its margin. Tabs after that column stay. */
export function cutMargin(
  line: string,
  column: number,
): [margin: string, text: string] {
  let width = 0;
  let at = 0;
  for (; width < column && (line[at] === " " || line[at] === "\t"); at++) {
    width += line[at] === " " ? 1 : TAB_STOP - width % TAB_STOP;
  }
  return width > column
    ? [" ".repeat(column), " ".repeat(width - column) + line.slice(at)]
    : [line.slice(0, at), line.slice(at)];
}

export function indented(margin: string, lines: readonly string[]): string[] {
  return lines.map((line) => line === "" ? "" : margin + line);
}

/** The numbers from `from` up to `to`. */
export function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, offset) => from + offset);
}

/** Makes one of changes that touch, so that a line between two changes belongs to neither. */
export function joinAdjacent(changes: readonly Splice[]): Splice[] {
  const joined: { from: number; to: number; lines: string[] }[] = [];
  for (const { from, to, lines } of changes) {
    const last = joined.at(-1);
    if (last?.to !== from) joined.push({ from, to, lines: [...lines] });
    else {
      last.to = to;
      for (const line of lines) last.lines.push(line);
    }
  }
  return joined;
}
