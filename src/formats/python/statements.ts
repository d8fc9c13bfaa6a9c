import { PythonScanner } from "../../../shells/python/scanner.ts";
import { indentOf } from "../margins.ts";
import type { Span } from "./literal.ts";

/** What a statement lies in. */
export interface Enclosure {
  /** The classes and functions around it, outermost first. */
  readonly names: readonly string[];
  /** Whether it lies in a function, where doctest does not look. */
  readonly isLocal: boolean;
  /** Whether it lies under an `if`, a `try` or the like, which an import may pass over. */
  readonly isConditional: boolean;
}

/** A statement, on the lines from `line` up to `end`, counted from 0. */
export interface LogicalLine extends Enclosure {
  readonly line: number;
  end: number;
  /** The name of the class or function that it opens, if any. */
  readonly defines?: string;
  /** Its text on one line, with no comments. Each string is its place in `strings`, as in `print("0", "1")`. */
  code: string;
  readonly strings: Span[];
}

export interface Mistake {
  readonly line: number;
  readonly text: string;
}

const HEADER = /^\s*(?:async\s+)?(def|class)\s+([\p{ID_Continue}]+)/u;
export const MODULE = { names: [], isLocal: false, isConditional: false };

/** Scans the line at `at`, and adds it to its statement. */
function extend(
  statement: LogicalLine,
  line: string,
  at: number,
  scanner: PythonScanner,
): void {
  const { strings } = statement;
  let codeStart = scanner.isInString ? Infinity : 0;
  scanner.onString = (column) => {
    statement.code += `${line.slice(codeStart, column)}"${strings.length}"`;
    strings.push({ from: { line: at, column }, to: { line: at, column } });
    codeStart = Infinity;
  };
  scanner.onStringEnd = (column) => {
    strings[strings.length - 1].to = { line: at, column };
    codeStart = column;
  };
  scanner.feed(line);
  const rest = line.slice(codeStart, scanner.commentAt);
  statement.code += rest.replace(/\\?$/, " ");
  statement.end = at + 1;
}

/** Finds the statements of Python source, or the first place where its strings and brackets do not pair. */
export function statementsIn(
  lines: readonly string[],
): LogicalLine[] | Mistake {
  const statements: LogicalLine[] = [];
  const suites: [indent: number, Enclosure][] = [[-1, MODULE]];
  const scanner = new PythonScanner();
  for (const [at, line] of lines.entries()) {
    if (scanner.open === undefined) {
      if (/^\s*(#|$)/.test(line)) continue;
      const indent = indentOf(line.replace(/^\f+/, ""));
      while (suites[suites.length - 1][0] >= indent) suites.pop();
      const [, outer] = suites[suites.length - 1];
      const [, keyword, defines] = HEADER.exec(line) ?? [];
      const start = { line: at, end: at, code: "", strings: [] };
      statements.push({ ...outer, ...start, defines });
      suites.push([indent, {
        names: defines ? [...outer.names, defines] : outer.names,
        isLocal: outer.isLocal || keyword === "def",
        isConditional: outer.isConditional || !keyword,
      }]);
    }
    extend(statements[statements.length - 1], line, at, scanner);
    if (scanner.mistake) return { line: at + 1, text: scanner.mistake };
  }
  return scanner.open === undefined ? statements : {
    line: statements[statements.length - 1].line + 1,
    text: `${scanner.open} is never closed`,
  };
}
