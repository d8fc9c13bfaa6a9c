import { PythonScanner } from "./scanner.ts";

const CLAUSE = /^(else|elif|except|finally)\b/;

/** As in `def size(path):  # -> int`. */
function isReturnType(line: string, column: number): boolean {
  return line.slice(0, column).trimEnd().endsWith("):") &&
    /^# *->/.test(line.slice(column));
}

/** Finds the top-level statements of pasted code, each as lines [from, to), and its comments. */
export function scanPasted(lines: readonly string[]): {
  statements: { from: number; to: number }[];
  comments: { line: number; column: number }[];
} {
  const statements: { from: number; to: number }[] = [];
  const comments: { line: number; column: number }[] = [];
  const scanner = new PythonScanner();
  let isDecorated = false;
  for (const [at, line] of lines.entries()) {
    const isOpen = scanner.open !== undefined;
    scanner.feed(line);
    const column = scanner.commentAt;
    if (column !== undefined && !isReturnType(line, column)) {
      comments.push({ line: at, column });
    }
    if (!isOpen && /^\s*(#|$)/.test(line)) continue;
    const last = statements.at(-1);
    const goesOn = isOpen || isDecorated || /^\s/.test(line) ||
      CLAUSE.test(line);
    if (last && goesOn) last.to = at + 1;
    else statements.push({ from: at, to: at + 1 });
    if (!isOpen) isDecorated = line.startsWith("@");
  }
  return { statements, comments };
}
