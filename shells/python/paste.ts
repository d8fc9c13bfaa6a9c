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
const BRACKET_OR_EQUALS = /[([{]|[)\]}]|(?<![<>])[=!<>]=|=/g;
/** A statement that is only a string. What would be a bad escape makes it a syntax error, and no output. */
const BARE_STRING =
  /^([ \t]*("""|'''|"|'))((?:\\(?:x[\da-f]{2}|u[\da-f]{4}|[^xuUN])|(?!\2)[^\\])*)(\2\s*)$/;

/** A logical line, with the lines that are indented under it and the clauses that go on with it. */
interface Node {
  readonly from: number;
  to: number;
  readonly indent: number;
  readonly isTop: boolean;
  hasBody?: boolean;
  isDefinition?: boolean;
  output?: Statement["output"];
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

/** Gives the nodes in the order of their first lines. */
function parse(lines: readonly string[]) {
  const nodes: Node[] = [];
  const links: Statement[] = [];
  const comments: { line: number; column: number }[] = [];
  const scanner = new PythonScanner();
  const open: Node[] = [];
  let [lastCode, isDecorated] = [0, false];
  for (const [at, line] of lines.entries()) {
    const isOpen = scanner.open !== undefined;
    const isInBrackets = isOpen && !scanner.open?.startsWith("a string");
    scanner.feed(line);
    const column = scanner.commentAt;
    if (column !== undefined && !isReturnType(line, column)) {
      comments.push({ line: at, column });
    }
    if ((!isOpen || isInBrackets) && /^\s*(#|$)/.test(line)) continue;
    const indent = line.search(/\S/);
    if (isInBrackets && LINK.test(line)) {
      links.push(linkAbove(lines, lastCode, indent));
    }
    lastCode = at;
    if (!isOpen) {
      const goesOn = isDecorated || CLAUSE.test(line);
      while ((open.at(-1)?.indent ?? -1) >= indent + Number(goesOn)) open.pop();
      const outer = open.at(-1);
      if (outer?.indent !== indent) {
        if (outer) outer.hasBody = true;
        nodes.push({ from: at, to: at, indent, isTop: !outer });
        open.push(nodes[nodes.length - 1]);
      }
      open[open.length - 1].isDefinition ||= DEFINITION.test(line);
      isDecorated = line[indent] === "@";
    }
    for (const node of open) node.to = at + 1;
  }
  return { nodes, links, comments };
}

function isExpression({ from, to, hasBody }: Node, lines: readonly string[]) {
  if (hasBody || KEYWORD.test(lines[from])) return false;
  const tokens = codeOf(lines.slice(from, to)).match(BRACKET_OR_EQUALS) ?? [];
  let depth = 0;
  return tokens.every((token) => {
    depth += "([{".includes(token) ? 1 : ")]}".includes(token) ? -1 : 0;
    return token !== "=" || depth > 0;
  });
}

/** The lines of the string that is all of this statement, as they are written. */
function quotedLines({ from, to, indent }: Node, lines: readonly string[]) {
  const [, opening, , text, closing] =
    BARE_STRING.exec(lines.slice(from, to).join("\n")) ?? [];
  const margin = lines[from].slice(0, indent);
  const dedented = (line: string) =>
    line.startsWith(margin) ? line.slice(indent) : line.trimStart();
  return text?.split("\n").flatMap((line, at, all): ResultLine | [] => {
    const [isFirst, isLast] = [at === 0, at === all.length - 1];
    if ((isFirst || isLast) && line.trim() === "") return [];
    const [code, text] = isFirst ? [opening, line] : [margin, dedented(line)];
    return { at: from + at, code, mark: "", text, ...isLast && { closing } };
  }) ?? [];
}

/** The strings directly under a `print` are its output, and no statements. */
function withOutputs(nodes: readonly Node[], lines: readonly string[]): Node[] {
  const isUnderPrint = ({ from, indent }: Node, above: Node) =>
    above.indent === indent && /^\s*print\(/.test(lines[above.from]) &&
    lines.slice(above.output?.to ?? above.to, from)
      .every((line) => /^\s*#>/.test(line)) &&
    isExpression(above, lines);
  const kept: Node[] = [];
  for (const node of nodes) {
    const above = kept.at(-1);
    const quoted = above && isUnderPrint(node, above) &&
      quotedLines(node, lines);
    if (quoted && quoted.length > 0) {
      const shown = [...above.output?.lines ?? [], ...quoted];
      above.output = { to: node.to, lines: shown, tolerance: layoutTolerance };
    } else kept.push(node);
  }
  return kept;
}

/** A definition prints nothing, so a result under it is about one of its lines, or about none. */
function bodyOf({ from, to, indent }: Node, lines: readonly string[]) {
  const isDecorated = lines[from][indent] === "@";
  const isOwnComment = (line = "") =>
    /^\s*#/.test(line) && line.indexOf("#") >= indent;
  while (!isDecorated && isOwnComment(lines[to])) to++;
  return { from, to, isBody: true };
}

/** Finds the statements of pasted code, and its comments. */
export function scanPasted(lines: readonly string[]): Outline {
  const { nodes, links, comments } = parse(lines);
  const statements: Statement[] = [];
  const inner: Statement[] = [];
  for (const node of withOutputs(nodes, lines)) {
    const { from, to, output } = node;
    const statement = {
      from,
      to,
      ...isExpression(node, lines) && { isExpression: true },
      ...output && { output },
    };
    // A `case` is only a part of its statement.
    const isCase = node.hasBody && /^\s*case\b/.test(lines[from]);
    if (node.isTop) statements.push(statement);
    if (node.isDefinition) inner.push(bodyOf(node, lines));
    else if (!node.isTop && !isCase) {
      // While a generator waits, other code runs, so such a line cannot be watched.
      const waits = /\byield\b/.test(codeOf(lines.slice(from, to)));
      inner.push(waits ? { ...statement, isBody: true } : statement);
    }
  }
  const inOrder = (a: Statement, b: Statement) =>
    a.from - b.from || b.to - a.to;
  return { statements, inner: [...inner, ...links].sort(inOrder), comments };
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
