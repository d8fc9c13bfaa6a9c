/** Examples in a module's other strings and comments, which are no definition's first statement. */
import {
  type Definition,
  findDefinitions,
  type LogicalLine,
  type Position,
} from "./definitions.ts";
import { docstringAt, type StringLiteral } from "./literal.ts";

/** A string that doctest or Sphinx takes for a docstring. */
export interface Assigned extends Omit<Definition, "body"> {
  readonly literal: StringLiteral;
  /** The dotted name, from the module, of what it documents. An attribute's docstring has none. */
  readonly owner?: string;
}

export interface Passed {
  /** From 1. */
  readonly line: number;
  readonly reason: string;
}

const MAY_BE_EXAMPLE = />>>|```|\.\. +(doc)?test/;
const DIRECTIVE = /^\s*\.\. +(doctest|test(setup|cleanup|code|output)) ?::/;
const EXAMPLE = new RegExp(
  `(^\\s*|"""|''')>>> \\S|\\\\n *>>> \\w|${DIRECTIVE.source}`,
);
const DOC_TARGET =
  /^\s*(?:if .*: *)?((?:[\p{ID_Continue}]+\.)*)__doc__\s*(?:\+|: *str *)?=(?!=)/u;
const TEST_TARGET = /^\s*__test__\b/;
const ATTRIBUTE = /^\s*(\p{ID_Continue}+)\s*(:.*\w|=(?!=))/u;

/** The strings of the statement that are docstrings. */
function docstringsOf(
  lines: readonly string[],
  { line, scope, strings }: LogicalLine,
  previous: LogicalLine | undefined,
): Assigned[] {
  const assigned = (
    literal: StringLiteral | undefined,
    name: string,
    owner?: string,
  ) =>
    literal
      ? [{
        ...scope,
        names: [...scope.names, name],
        line: line + 1,
        literal,
        owner,
      }]
      : [];
  const [target, path] = DOC_TARGET.exec(lines[line]) ?? [];
  if (target) {
    const name = path.slice(0, -1);
    const literal = docstringAt(lines, { line, column: target.length });
    const owner = [...scope.names, name].filter(Boolean).join(".");
    return assigned(literal, name || "__doc__", owner).map((found) => ({
      ...found,
      isConditional: found.isConditional || /^\s*if /.test(target),
    }));
  }
  if (TEST_TARGET.test(lines[line]) && scope.names.length === 0) {
    let end: Position = { line, column: 0 };
    return strings.flatMap((start) => {
      if ((start.line - end.line || start.column - end.column) < 0) return [];
      const literal = docstringAt(lines, start, true) ??
        docstringAt(lines, start);
      end = literal?.closing ?? end;
      return assigned(literal, "__test__", "__test__");
    });
  }
  // Only Sphinx looks below an attribute, so only its directives say that this is a test.
  const name = previous && ATTRIBUTE.exec(lines[previous.line])?.[1];
  const literal = docstringAt(lines, { line, column: 0 });
  return name && literal?.lines.some(({ text }) => DIRECTIVE.test(text))
    ? assigned(literal, name)
    : [];
}

/** The first example of each run of `#:` comments, in which Sphinx documents an attribute. */
function inComments(
  lines: readonly string[],
  isRead: readonly boolean[],
): Passed[] {
  let isCounted = false;
  return lines.flatMap((line, at) => {
    const text = /^\s*#:(.*)/.exec(line)?.[1];
    const isFirst = !isCounted && EXAMPLE.test(text ?? "") && !isRead[at];
    isCounted = text !== undefined && (isCounted || isFirst);
    return isFirst
      ? {
        line: at + 1,
        reason:
          "rehearse reads no example in a comment: move it to a docstring",
      }
      : [];
  });
}

/** `known` are the docstrings of the definitions. */
export function findOtherStrings(
  lines: readonly string[],
  known: readonly StringLiteral[],
): (Assigned | Passed)[] {
  const isRead = lines.map(() => false);
  function cover({ opening, closing }: StringLiteral): void {
    isRead.fill(true, opening.line, closing.line + 1);
  }
  known.forEach(cover);
  const isLeft = (pattern: RegExp, at: number) =>
    !isRead[at] && pattern.test(lines[at]);
  if (!lines.some((_, at) => isLeft(MAY_BE_EXAMPLE, at))) return [];

  const statements: LogicalLine[] = [];
  findDefinitions(lines, statements);
  const found: (Assigned | Passed)[] = [];
  for (const [index, statement] of statements.entries()) {
    const { line, end, strings } = statement;
    if (strings.length === 0 || isRead[line]) continue;
    for (const each of docstringsOf(lines, statement, statements[index - 1])) {
      if (!each.literal.lines.some(({ text }) => MAY_BE_EXAMPLE.test(text))) {
        continue;
      }
      found.push(each);
      cover(each.literal);
    }
    for (let at = line; at < end; at++) {
      if (!isLeft(EXAMPLE, at)) continue;
      found.push({
        line: at + 1,
        reason:
          "its string is no docstring, and is not assigned as it stands to __doc__ or in __test__",
      });
      break;
    }
  }
  return [...found, ...inComments(lines, isRead)];
}
