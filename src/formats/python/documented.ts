/** Finds a module's docstrings, and counts the examples in its other strings and comments. */
import { PythonScanner } from "../../../shells/python/scanner.ts";
import type { CodeBlock } from "../../core/model/blocks.ts";
import { range } from "../margins.ts";
import { unreadBlock } from "../unread.ts";
import { literalOf, type StringLiteral } from "./literal.ts";
import { type Enclosure, type LogicalLine, MODULE } from "./statements.ts";

/** The module, a class, a function, or an assignment that doctest or Sphinx takes a docstring from. */
export interface Documented extends Enclosure {
  readonly kind: "definition" | "assignment";
  /** Its first decorator's line, or else its own, from 1. */
  readonly line: number;
  readonly literal?: StringLiteral;
  /** The dotted name, from the module, of what an assignment documents. An attribute's docstring has none. */
  readonly owner?: string;
}

/** These match the `code` of a statement, in which a string reads `"0"`. */
const ONLY_STRINGS = /^[(\s]*(?:"\d+"\s*)+[)\s]*(?=;|$)/;
const STRINGS_AS_VALUE = /(?:"\d+"\s*)+(?=[,});]|$)/g;
const DOC_TARGET =
  /^\s*(?:if .*: *)?((?:[\p{ID_Continue}]+\.)*)__doc__\s*(?:\+|: *str *)?=(?!=)(.*)/u;
const TEST_TARGET = /^\s*__test__\b/;
const ATTRIBUTE = /^\s*(\p{ID_Continue}+)\s*(:.*\w|=(?!=))/u;

const MAY_BE_EXAMPLE = />>>|```|\.\. +(doc)?test/;
const DIRECTIVE = /^\s*\.\. +(doctest|test(setup|cleanup|code|output)) ?::/;
const EXAMPLE = new RegExp(
  `(^\\s*|"""|''')>>> \\S|\\\\n *>>> \\w|${DIRECTIVE.source}`,
);

const IN_OTHER_STRING =
  "its string is no docstring, and is not assigned as it stands to __doc__ or in __test__";
const IN_COMMENT =
  "rehearse reads no example in a comment: move it to a docstring";

/** The value of a statement, or of this part of its code, if that is only a string. */
function stringIn(
  statement: LogicalLine | undefined,
  lines: readonly string[],
  code = statement?.code ?? "",
): StringLiteral | undefined {
  const places = ONLY_STRINGS.exec(code)?.[0].match(/\d+/g);
  if (!statement || !places) return undefined;
  return literalOf(lines, places.map((at) => statement.strings[Number(at)]));
}

/** The class or function that the statement at `at` opens. Its body may start on the same line. */
function definitionAt(
  at: number,
  statements: readonly LogicalLine[],
  lines: readonly string[],
): Documented {
  const header = statements[at];
  const scanner = new PythonScanner();
  scanner.feed(header.code);
  const body = header.code.slice((scanner.colonAt ?? Infinity) + 1).trim();
  let first = at;
  while (/^\s*@/.test(statements[first - 1]?.code)) first--;
  return {
    isLocal: header.isLocal,
    isConditional: header.isConditional,
    kind: "definition",
    names: [...header.names, header.defines ?? ""],
    line: statements[first].line + 1,
    literal: body
      ? stringIn(header, lines, body)
      : stringIn(statements[at + 1], lines),
  };
}

/** The strings of any other statement that are docstrings, and that may hold an example. */
function assignmentsIn(
  statement: LogicalLine,
  previous: LogicalLine | undefined,
  lines: readonly string[],
): Documented[] {
  const { code, names, line } = statement;
  function assigned(value: string, name: string, owner?: string): Documented[] {
    const literal = stringIn(statement, lines, value);
    // Only Sphinx looks below an attribute, so only its directives say that this is a test.
    const sign = owner === undefined ? DIRECTIVE : MAY_BE_EXAMPLE;
    if (!literal?.lines.some(({ text }) => sign.test(text))) return [];
    return [{
      ...statement,
      kind: "assignment",
      names: [...names, name],
      line: line + 1,
      isConditional: statement.isConditional || /^\s*if /.test(code),
      literal,
      owner,
    }];
  }
  const [target, path, value] = DOC_TARGET.exec(code) ?? [];
  if (target) {
    const name = path.slice(0, -1);
    const owner = [...names, name].filter(Boolean).join(".");
    return assigned(value, name || "__doc__", owner);
  }
  if (TEST_TARGET.test(code) && names.length === 0) {
    const values = code.match(STRINGS_AS_VALUE) ?? [];
    return values.flatMap((each) => assigned(each, "__test__", "__test__"));
  }
  const attribute = ATTRIBUTE.exec(previous?.code ?? "")?.[1];
  return attribute ? assigned(code, attribute) : [];
}

/** In the order of the lines. A code block stands for an example that is not read. */
export function documentedIn(
  statements: readonly LogicalLine[],
  lines: readonly string[],
): (Documented | CodeBlock)[] {
  const found: (Documented | CodeBlock)[] = [];
  const isRead = lines.map(() => false);
  function add(each: Documented): void {
    const { opening, closing } = each.literal ?? {};
    if (opening && closing) isRead.fill(true, opening.line, closing.line + 1);
    found.push(each);
  }
  const literal = stringIn(statements[0], lines);
  add({ ...MODULE, kind: "definition", line: 1, literal });
  for (let at = 0; at < statements.length; at++) {
    const statement = statements[at];
    const { line, end, strings, defines } = statement;
    if (defines) add(definitionAt(at, statements, lines));
    if (strings.length === 0 || isRead[line]) continue;
    assignmentsIn(statement, statements[at - 1], lines).forEach(add);
    const left = range(line, end).find((at) =>
      !isRead[at] && EXAMPLE.test(lines[at])
    );
    if (left !== undefined) found.push(unreadBlock(left + 1, IN_OTHER_STRING));
  }
  // Sphinx documents an attribute in a run of `#:` comments, which counts once.
  let isCounted = false;
  for (let at = 0; at < lines.length; at++) {
    const text = /^\s*#:(.*)/.exec(lines[at])?.[1];
    if (text === undefined) isCounted = false;
    else if (!isCounted && !isRead[at] && EXAMPLE.test(text)) {
      found.push(unreadBlock(at + 1, IN_COMMENT));
      isCounted = true;
    }
  }
  return found.sort((a, b) => a.line - b.line);
}
