import { PythonScanner } from "../../../shells/python/scanner.ts";
import type { Span } from "./literal.ts";

/** A statement, on the lines from `line` up to `end`, counted from 0. */
export interface LogicalLine {
  readonly line: number;
  end: number;
  /** Its text on one line, with no comments. Each string is its place in `strings`, as in `print("0", "1")`. */
  code: string;
  readonly strings: Span[];
}

/** Finds the statements of Python source, or the first place where its strings and brackets do not pair. */
export function statementsIn(
  lines: readonly string[],
): LogicalLine[] | { line: number; mistake: string } {
  const statements: LogicalLine[] = [];
  const scanner = new PythonScanner();
  let statement!: LogicalLine;
  let at = 0;
  /** The column from which the line is code; undefined within a string. */
  let codeStart: number | undefined = 0;
  scanner.onString = (column) => {
    const start = { line: at, column };
    const place = statement.strings.push({ from: start, to: start }) - 1;
    statement.code += `${lines[at].slice(codeStart, column)}"${place}"`;
    codeStart = undefined;
  };
  scanner.onStringEnd = (column) => {
    statement.strings[statement.strings.length - 1].to = { line: at, column };
    codeStart = column;
  };
  for (; at < lines.length; at++) {
    const line = lines[at];
    if (codeStart === 0 && scanner.open === undefined) {
      if (/^\s*(#|$)/.test(line)) continue;
      statement = { line: at, end: at, code: "", strings: [] };
      statements.push(statement);
    }
    scanner.feed(line);
    if (scanner.mistake) return { line: at + 1, mistake: scanner.mistake };
    statement.end = at + 1;
    if (codeStart === undefined) continue;
    const rest = line.slice(codeStart, scanner.commentAt);
    statement.code += `${rest.endsWith("\\") ? rest.slice(0, -1) : rest} `;
    codeStart = 0;
  }
  if (scanner.open === undefined) return statements;
  return {
    line: statement.line + 1,
    mistake: `${scanner.open} is never closed`,
  };
}
