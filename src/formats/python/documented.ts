/** Finds a module's docstrings, and counts the examples in its other strings and comments. */
import { PythonScanner } from "../../../shells/python/scanner.ts";
import type { CodeBlock } from "../../core/model/blocks.ts";
import { indentOf } from "../margins.ts";
import { unreadBlock } from "../unread.ts";
import { literalOf, type StringLiteral } from "./literal.ts";
import type { LogicalLine } from "./statements.ts";

/** The statements that are indented under one header. */
interface Suite {
  /** The header's. */
  readonly indent: number;
  /** The classes and functions around it, outermost first. */
  readonly names: readonly string[];
  /** Whether it lies in a function, where doctest does not look. */
  readonly isLocal: boolean;
  /** Whether it lies under an `if`, a `try` or the like, which an import may pass over. */
  readonly isConditional: boolean;
}

/** The module, a class, a function, or an assignment that doctest or Sphinx takes a docstring from. */
export interface Documented extends Omit<Suite, "indent"> {
  readonly kind: "definition" | "assignment";
  /** Its first decorator's line, or else its own, from 1. */
  readonly line: number;
  readonly literal?: StringLiteral;
  /** The dotted name, from the module, of what an assignment documents. An attribute's docstring has none. */
  readonly owner?: string;
}

const MODULE = { indent: -1, names: [], isLocal: false, isConditional: false };

/** These match the `code` of a statement, in which a string reads `"0"`. */
const HEADER = /^\s*(?:async\s+)?(def|class)\s+(\p{ID_Continue}+)/u;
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

/** The docstring of a class or function. Its body may start on the header's line. */
function docstringOf(
  header: LogicalLine,
  next: LogicalLine | undefined,
  lines: readonly string[],
): StringLiteral | undefined {
  if (header.code.trimEnd().endsWith(":")) return stringIn(next, lines);
  const scanner = new PythonScanner();
  scanner.feed(header.code);
  const body = header.code.slice((scanner.colonAt ?? Infinity) + 1);
  return stringIn(header, lines, body);
}

/** The parts of a statement's code that may be assigned docstrings, each with its name. */
function assignmentsIn(
  { code }: LogicalLine,
  previous: LogicalLine | undefined,
  { names }: Suite,
): { value: string; name: string; owner?: string }[] {
  const [target, path, value] = DOC_TARGET.exec(code) ?? [];
  if (target) {
    const name = path.slice(0, -1);
    const owner = [...names, name].filter(Boolean).join(".");
    return [{ value, name: name || "__doc__", owner }];
  }
  if (TEST_TARGET.test(code) && names.length === 0) {
    const values = code.match(STRINGS_AS_VALUE) ?? [];
    return values.map((value) => ({
      value,
      name: "__test__",
      owner: "__test__",
    }));
  }
  const name = ATTRIBUTE.exec(previous?.code ?? "")?.[1];
  return name ? [{ value: code, name }] : [];
}

/** In the order of the lines. A code block stands for an example that is not read. */
export function documentedIn(
  statements: readonly LogicalLine[],
  lines: readonly string[],
): (Documented | CodeBlock)[] {
  const found: (Documented | CodeBlock)[] = [];
  /** The lines that are no part of a docstring. */
  const others = [...lines];
  function add(each: Documented): void {
    const { opening, closing } = each.literal ?? {};
    if (opening && closing) others.fill("", opening.line, closing.line + 1);
    found.push(each);
  }
  const literal = stringIn(statements[0], lines);
  add({ ...MODULE, kind: "definition", line: 1, literal });
  const suites: Suite[] = [MODULE];
  statements.forEach((statement, at) => {
    const { line, end, code, strings } = statement;
    const indent = indentOf(lines[line].replace(/^\f+/, ""));
    while (suites[suites.length - 1].indent >= indent) suites.pop();
    const suite = suites[suites.length - 1];
    const { isLocal, isConditional } = suite;
    const header = HEADER.exec(code);
    const names = header ? [...suite.names, header[2]] : suite.names;
    suites.push({
      indent,
      names,
      isLocal: isLocal || header?.[1] === "def",
      isConditional: isConditional || !header,
    });
    if (header) {
      let first = at;
      while (/^\s*@/.test(statements[first - 1]?.code)) first--;
      const { line } = statements[first];
      const literal = docstringOf(statement, statements[at + 1], lines);
      add({
        kind: "definition",
        names,
        line: line + 1,
        isLocal,
        isConditional,
        literal,
      });
    }
    if (strings.length === 0 || !others[line]) return;
    const assignments = assignmentsIn(statement, statements[at - 1], suite);
    for (const { value, name, owner } of assignments) {
      const literal = stringIn(statement, lines, value);
      // Only Sphinx looks below an attribute, so only its directives say that this is a test.
      const sign = owner === undefined ? DIRECTIVE : MAY_BE_EXAMPLE;
      if (!literal?.lines.some(({ text }) => sign.test(text))) continue;
      add({
        kind: "assignment",
        names: [...suite.names, name],
        line: line + 1,
        isLocal,
        isConditional: isConditional || /^\s*if /.test(code),
        literal,
        owner,
      });
    }
    const left = others.slice(line, end).findIndex((text) =>
      EXAMPLE.test(text)
    );
    if (left !== -1) found.push(unreadBlock(line + left + 1, IN_OTHER_STRING));
  });
  // Sphinx documents an attribute in a run of `#:` comments, which counts once.
  let isCounted = false;
  others.forEach((line, at) => {
    const text = line && /^\s*#:(.*)/.exec(line)?.[1];
    if (!line || text === undefined) isCounted = false;
    else if (!isCounted && EXAMPLE.test(text)) {
      found.push(unreadBlock(at + 1, IN_COMMENT));
      isCounted = true;
    }
  });
  return found.sort((a, b) => a.line - b.line);
}
