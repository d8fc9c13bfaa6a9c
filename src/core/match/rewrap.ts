import { alignInOrder } from "./align.ts";
import type { Sides } from "./tolerance.ts";
import { patternOf } from "./wildcards.ts";

/** The output with its lines broken where the page breaks them, so that one wrong word is one wrong line. */
export function rewrapped({ expected, actual }: Sides<string>): string[] {
  const shown = expected.flatMap((line, row) =>
    (line.match(/\S+/g) ?? []).map((word) => ({ row, ...patternOf(word) }))
  );
  const printed = [...actual.join("\n").matchAll(/(\s*)(\S+)/g)];
  /** The page's line for each word. A new word has none. */
  const rows: (number | undefined)[] = [];
  let gap: number | undefined;
  const coverUpTo = (end: number) => {
    while (rows.length < end) rows.push(gap);
  };
  const steps = alignInOrder(shown, printed.map(([, , word]) => word));
  for (const { row = -1, line, fits } of steps) {
    if (line !== undefined) {
      coverUpTo(line);
      rows.push(shown[row]?.row);
    } else if (fits) gap = shown[row].row;
  }
  coverUpTo(printed.length);

  let last = -1;
  return printed.map(([, space, word], at) => {
    const row = rows[at];
    if (row === undefined) return space + word;
    if (row === last) return (space.includes("\n") ? " " : space) + word;
    const blanks = expected.slice(last + 1, row).filter((line) => !line.trim());
    last = row;
    return "\n".repeat(blanks.length + (at > 0 ? 1 : 0)) +
      /^\s*/.exec(expected[row])?.[0] + word;
  }).join("").split("\n");
}
