import type {
  Outline,
  Pasting,
  ResultLine,
  Statement,
} from "../../src/core/adapter/adapter.ts";
import { isLiteral } from "../../src/core/match/value/parse.ts";
import { stripStrings } from "../../src/core/model/strings.ts";
import { layoutTolerance } from "./layout.ts";
import { PythonScanner, quotedInPython } from "./scanner.ts";
import { pythonTolerance } from "./tolerance.ts";

const CLAUSE = /^\s*(else|elif|except|finally)\b/;
const DEFINITION = /^\s*(async\s+)?def\s/;
/** A line that goes on with a chain of calls. */
const LINK = /^\s*\.\s*[\p{L}_]/u;
/** A statement that begins so is no expression. */
const KEYWORD =
  /^\s*(@|(assert|async|break|class|continue|def|del|for|from|global|if|import|nonlocal|pass|raise|return|try|while|with|yield)\b)/;
/** A statement that is only a string. What would be a bad escape makes it a syntax error, and no output. */
const BARE_STRING =
  /^([ \t]*("""|'''|"|'))((?:\\(?:x[\da-f]{2}|u[\da-f]{4}|[^xuUN])|(?!\2)[^\\])*)(\2\s*)$/;

/** A logical line, with the lines that are indented under it and the clauses that go on with it. */
interface Node {
  readonly from: number;
  to: number;
  readonly indent: number;
  readonly body: Node[];
  isDefinition: boolean;
}

function codeOf(lines: readonly string[]): string {
  return stripStrings(lines.join("\n"), quotedInPython).code;
}

/** As in `def size(path):  # -> int`. */
function isReturnType(line: string, column: number): boolean {
  return line.slice(0, column).trimEnd().endsWith("):") &&
    /^# *->/.test(line.slice(column));
}

/** The link of a chain that ends on line `last`, given the indentation of the next link. */
function linkAbove(
  lines: readonly string[],
  last: number,
  indent: number,
): Statement {
  const isInside = (line: string) =>
    /^\s*([)\]}#]|$)/.test(line) || line.search(/\S/) > indent;
  let from = last;
  while (from > 0 && isInside(lines[from])) from--;
  return { from, to: last + 1, isExpression: true, isLink: true };
}

function parse(
  lines: readonly string[],
): Pick<Outline, "comments"> & { top: Node[]; links: Statement[] } {
  const links: Statement[] = [];
  let lastCode = 0;
  const top: Node[] = [];
  const comments: { line: number; column: number }[] = [];
  const scanner = new PythonScanner();
  const open: Node[] = [];
  let isDecorated = false;
  for (const [at, line] of lines.entries()) {
    const isOpen = scanner.open !== undefined;
    const isInBrackets = isOpen && !scanner.open?.startsWith("a string");
    scanner.feed(line);
    const column = scanner.commentAt;
    if (column !== undefined && !isReturnType(line, column)) {
      comments.push({ line: at, column });
    }
    if ((!isOpen || isInBrackets) && /^\s*(#|$)/.test(line)) continue;
    if (isInBrackets && LINK.test(line)) {
      links.push(linkAbove(lines, lastCode, line.search(/\S/)));
    }
    lastCode = at;
    if (!isOpen) {
      const indent = line.search(/\S/);
      const goesOn = isDecorated || CLAUSE.test(line);
      while ((open.at(-1)?.indent ?? -1) >= indent + Number(goesOn)) open.pop();
      if (open.at(-1)?.indent !== indent) {
        const node = {
          from: at,
          to: at,
          indent,
          body: [],
          isDefinition: false,
        };
        (open.at(-1)?.body ?? top).push(node);
        open.push(node);
      }
      open[open.length - 1].isDefinition ||= DEFINITION.test(line);
      isDecorated = line[indent] === "@";
    }
    for (const node of open) node.to = at + 1;
  }
  return { top, links, comments };
}

function isExpression(
  { from, to, body }: Node,
  lines: readonly string[],
): boolean {
  if (body.length > 0 || KEYWORD.test(lines[from])) return false;
  const code = codeOf(lines.slice(from, to));
  let depth = 0;
  return (code.match(/[([{]|[)\]}]|(?<![<>])[=!<>]=|=/g) ?? []).every(
    (token) => {
      depth += "([{".includes(token) ? 1 : ")]}".includes(token) ? -1 : 0;
      return token !== "=" || depth > 0;
    },
  );
}

/** The lines of the string that is all of this statement, as they are written. */
function quotedLines(
  { from, to, indent }: Node,
  lines: readonly string[],
): ResultLine[] | undefined {
  if (!/["']/.test(lines[from][indent])) return undefined;
  const [, opening, , text, closing] =
    BARE_STRING.exec(lines.slice(from, to).join("\n")) ?? [];
  return text?.split("\n").flatMap((line, at, all) => {
    const [isFirst, isLast] = [at === 0, at === all.length - 1];
    if ((isFirst || isLast) && line.trim() === "") return [];
    const margin = opening.slice(0, indent);
    return {
      at: from + at,
      code: isFirst ? opening : margin,
      mark: "",
      text: isFirst
        ? line
        : line.startsWith(margin)
        ? line.slice(indent)
        : line.trimStart(),
      ...isLast && { closing },
    };
  });
}

/** The statements of one body. The strings directly under a `print` are its output, and no statements. */
function statementsOf(
  nodes: readonly Node[],
  lines: readonly string[],
): [Node, Statement][] {
  const found: [Node, Statement][] = [];
  for (const node of nodes) {
    const [above, statement] = found.at(-1) ?? [];
    const isUnderPrint = statement?.isExpression &&
      /^\s*print\(/.test(lines[statement.from]) &&
      above?.indent === node.indent &&
      lines.slice(statement.output?.to ?? statement.to, node.from).every((
        line,
      ) => /^\s*#>/.test(line));
    const quoted = isUnderPrint ? quotedLines(node, lines) : undefined;
    if (above && statement && quoted?.length) {
      const output = {
        to: node.to,
        lines: [...statement.output?.lines ?? [], ...quoted],
        tolerance: layoutTolerance,
      };
      found[found.length - 1] = [above, { ...statement, output }];
    } else {
      const { from, to } = node;
      found.push([node, {
        from,
        to,
        ...isExpression(node, lines) && { isExpression: true },
      }]);
    }
  }
  return found;
}

/** A definition prints nothing, so a result under it is about one of its lines, or about none. */
function bodyOf(
  { from, to, indent }: Node,
  lines: readonly string[],
): Statement {
  const isDecorated = lines[from][indent] === "@";
  while (
    !isDecorated && lines[to]?.trimStart()[0] === "#" &&
    lines[to].search(/\S/) >= indent
  ) to++;
  return { from, to, isBody: true };
}

function innerOf(node: Node, lines: readonly string[]): Statement[] {
  return [
    ...node.isDefinition ? [bodyOf(node, lines)] : [],
    ...statementsOf(node.body, lines).flatMap(([inner, statement]) => {
      // While a generator waits, other code runs. A `case` is only a part of its statement.
      const isWatchable = !inner.isDefinition &&
        !(inner.body.length > 0 && /^\s*case\b/.test(lines[inner.from]));
      const waits = /\byield\b/.test(
        codeOf(lines.slice(inner.from, inner.to)),
      );
      return [
        ...isWatchable
          ? [waits ? { ...statement, isBody: true } : statement]
          : [],
        ...innerOf(inner, lines),
      ];
    }),
  ];
}

/** Finds the statements of pasted code, and its comments. */
export function scanPasted(lines: readonly string[]): Outline {
  const { top, links, comments } = parse(lines);
  return {
    statements: statementsOf(top, lines).map(([, statement]) => statement),
    inner: [...top.flatMap((node) => innerOf(node, lines)), ...links]
      .sort((a, b) => a.from - b.from || b.to - a.to),
    comments,
  };
}

export const pythonPasting: Pasting = {
  commentMark: "#",
  scan: scanPasted,
  isUnit: true,
  nothing: "None",
  isLiteral: (text) => isLiteral(text, pythonTolerance.language),
};

/** For a driver that cannot record inside a statement. The results of a function or a link then get a warning. */
export const unwatchedPasting: Pasting = {
  ...pythonPasting,
  isUnit: false,
  scan(lines) {
    const { inner = [], ...outline } = scanPasted(lines);
    const isUnseen = ({ from, isBody, isLink }: Statement) =>
      isLink || (isBody && /^\s*(@|(async\s+)?def\s)/.test(lines[from]));
    return {
      ...outline,
      inner: inner.filter(isUnseen).map((each) => ({ ...each, isBody: true })),
    };
  },
};
