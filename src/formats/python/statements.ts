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

const HEADER =
  /^\s*(?:async\s+)?(?<keyword>def|class)\s+(?<defines>[\p{ID_Continue}]+)/u;
export const MODULE = { names: [], isLocal: false, isConditional: false };

/** Finds the statements of Python source, or the first place where its strings and brackets do not pair. */
export function statementsIn(
  lines: readonly string[],
): LogicalLine[] | Mistake {
  const statements: LogicalLine[] = [];
  const suites: (Enclosure & { indent: number })[] = [{
    indent: -1,
    ...MODULE,
  }];
  const scanner = new PythonScanner();
  /** The line that is being scanned, and the column from which it is code. */
  let [at, codeStart] = [0, 0];
  scanner.onString = (column) => {
    const statement = statements[statements.length - 1];
    const { strings } = statement;
    statement.code += `${
      lines[at].slice(codeStart, column)
    }"${strings.length}"`;
    strings.push({ from: { line: at, column }, to: { line: at, column } });
    codeStart = Infinity;
  };
  scanner.onStringEnd = (column) => {
    const { strings } = statements[statements.length - 1];
    strings[strings.length - 1].to = { line: at, column };
    codeStart = column;
  };
  for (; at < lines.length; at++) {
    const line = lines[at];
    if (scanner.open === undefined) {
      if (/^\s*(#|$)/.test(line)) continue;
      const indent = indentOf(line.replace(/^\f+/, ""));
      while (suites[suites.length - 1].indent >= indent) suites.pop();
      const { names, isLocal, isConditional } = suites[suites.length - 1];
      const { keyword, defines } = HEADER.exec(line)?.groups ?? {};
      statements.push({
        names,
        isLocal,
        isConditional,
        line: at,
        end: at,
        code: "",
        strings: [],
        defines,
      });
      suites.push({
        indent,
        names: defines ? [...names, defines] : names,
        isLocal: isLocal || keyword === "def",
        isConditional: isConditional || !keyword,
      });
    }
    // A line that starts in a string has no code until that ends.
    if (codeStart !== Infinity) codeStart = 0;
    scanner.feed(line);
    if (scanner.mistake) return { line: at + 1, text: scanner.mistake };
    const statement = statements[statements.length - 1];
    statement.end = at + 1;
    if (codeStart === Infinity) continue;
    const rest = line.slice(codeStart, scanner.commentAt);
    statement.code += `${rest.endsWith("\\") ? rest.slice(0, -1) : rest} `;
  }
  return scanner.open === undefined ? statements : {
    line: statements[statements.length - 1].line + 1,
    text: `${scanner.open} is never closed`,
  };
}
