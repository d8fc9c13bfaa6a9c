import { PythonScanner } from "../../../shells/python/scanner.ts";
import { indentOf } from "../margins.ts";

/** A line and a column, both from 0. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The module, a class or a function. */
export interface Definition {
  /** Its name after those of the classes around it; the module has none. */
  readonly names: readonly string[];
  /** Its first decorator's line, or else its own, from 1. */
  readonly line: number;
  /** Whether it lies in a function, where doctest does not look. */
  readonly isLocal: boolean;
  /** Whether it lies under an `if`, a `try` or the like, which an import may pass over. */
  readonly isConditional: boolean;
  /** Where its first statement is to be looked for. */
  readonly body: Position;
}

type Enclosure = Pick<Definition, "names" | "isLocal" | "isConditional">;

interface Suite extends Enclosure {
  readonly indent: number;
}

/** A logical line, from `line` up to `end`, counted from 0. */
export interface LogicalLine {
  readonly line: number;
  end: number;
  readonly scope: Enclosure;
  /** Where each of its strings starts. */
  readonly strings: Position[];
}

export interface Mistake {
  readonly line: number;
  readonly text: string;
}

const HEADER = /^\s*(?:async\s+)?(def|class)\s+([\p{ID_Continue}]+)/u;
const MODULE = { names: [], isLocal: false, isConditional: false };

/**
 * Finds the definitions in Python source, or the first place where its strings and brackets do not pair.
 * If given a list for them, it collects the statements too.
 */
export function findDefinitions(
  lines: readonly string[],
  statements?: LogicalLine[],
): Definition[] | Mistake {
  const found: Definition[] = [
    { ...MODULE, line: 1, body: { line: 0, column: 0 } },
  ];
  const suites: Suite[] = [{ ...MODULE, indent: -1 }];
  const scanner = new PythonScanner();
  let start = 0;
  let firstDecorator: number | undefined;
  let header: Omit<Definition, "body"> | undefined;
  for (const [at, line] of lines.entries()) {
    if (scanner.open === undefined) {
      if (/^\s*(#|$)/.test(line)) continue;
      start = at;
      const indent = indentOf(line.replace(/^\f+/, ""));
      while (suites[suites.length - 1].indent >= indent) suites.pop();
      const outer = suites[suites.length - 1];
      statements?.push({ line: at, end: at, scope: outer, strings: [] });
      const [, keyword, name] = HEADER.exec(line) ?? [];
      const { isLocal, isConditional } = outer;
      const names = keyword ? [...outer.names, name] : outer.names;
      header = keyword
        ? { names, isLocal, isConditional, line: (firstDecorator ?? at) + 1 }
        : undefined;
      suites.push({
        names,
        isLocal: isLocal || keyword === "def",
        isConditional: isConditional || !keyword,
        indent,
      });
      firstDecorator = /^\s*@/.test(line) ? firstDecorator ?? at : undefined;
    }
    const statement = statements?.at(-1);
    if (statement) {
      statement.end = at + 1;
      scanner.onString = (column) =>
        statement.strings.push({ line: at, column });
    }
    scanner.feed(line);
    if (scanner.mistake) return { line: at + 1, text: scanner.mistake };
    if (header && scanner.colonAt !== undefined) {
      found.push({
        ...header,
        body: { line: at, column: scanner.colonAt + 1 },
      });
      header = undefined;
    }
  }
  return scanner.open === undefined
    ? found
    : { line: start + 1, text: `${scanner.open} is never closed` };
}
