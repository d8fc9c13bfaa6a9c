import type {
  Outline,
  ResultLine,
  Statement,
} from "../../src/core/adapter/adapter.ts";
import { isLiteral } from "../../src/core/match/value/parse.ts";
import { mayShowResult } from "../../src/core/read/paste_adapter.ts";
import { JAVASCRIPT } from "./literals.ts";
import { partsIn } from "./parts.ts";
import {
  type Comment,
  isExpression,
  isFault,
  isFunction,
  linesOf,
  type Node,
  nodesIn,
  parseBlock,
  resultOf,
  yields,
} from "./syntax.ts";
import { pastedTolerance } from "./tolerance.ts";

const BLOCK_ARROW = /^(?:\s|(?<=\n *)\*)*[=-]> ?/;
/** jsdoctest's `// async => 3`, for what a promise resolves to. */
const ASYNC_ARROW = /^\s*async\s*=>/;
const NO_CODE = /^\s*(\/\/|\/\*((?!\*\/).)*(\*\/\s*)?$|$)/;

/** A statement's lines. In a style without semicolons, the one that opens the next line is not its own. */
export function spanOf(node: Node, lines: readonly string[]): Statement {
  const { from, to } = linesOf(node);
  const isEarlier = lines[to - 1].slice(0, node.loc?.end.column).trim() === ";";
  const end = isEarlier
    ? nodesIn(node).filter((part) => part.end !== node.end)
      .reduce((end, part) => Math.max(end, linesOf(part).to), from + 1)
    : to;
  return { from, to: end, isExpression: isExpression(node) };
}

/** The chain so far, if this takes a member of it on a later line, as `.filter` does below `list.map(f)`. */
function linkBefore(node: Node): Node | undefined {
  const isMember = node.type === "MemberExpression" ||
    node.type === "OptionalMemberExpression";
  return isMember && !node.computed && node.object.type !== "Super" &&
      linesOf(node.property).from >= linesOf(node.object).to
    ? node.object
    : undefined;
}

/** A link's lines begin with the name of its last method. */
function spanOfLink(link: Node): Statement {
  const member = "callee" in link ? link.callee : link;
  const { from } = linesOf("property" in member ? member.property : link);
  return { from, to: linesOf(link).to, isExpression: true, isLink: true };
}

/** The expressions inside a statement that have the end of a line to themselves: those of statements, and links. */
export function watchableIn(
  root: Node,
  lines: readonly string[],
): { node: Node; span: Statement }[] {
  return nodesIn(root).flatMap((each) => {
    const link = linkBefore(each);
    const node = link ?? resultOf(each);
    if (!node || node === resultOf(root) || each.type === "Directive") {
      return [];
    }
    const span = link ? spanOfLink(link) : spanOf(each, lines);
    const { line = 1, column } = (link ?? each).loc?.end ?? {};
    const endsLine = NO_CODE.test(lines[line - 1].slice(column)) ||
      span.to < line;
    return endsLine && !yields(node) && !isLoopHead(each, lines)
      ? [{ node, span }]
      : [];
  });
}

function isLoopHead(node: Node, lines: readonly string[]): boolean {
  const { line = 1, column } = node.loc?.start ?? {};
  return node.type === "VariableDeclaration" &&
    /\(\s*$/.test(lines[line - 1].slice(0, column));
}

/** The lines on which a function's braces are open. */
function bodiesIn(root: Node): Statement[] {
  return nodesIn(root).flatMap((node) => {
    const body = isFunction(node) && "body" in node && node.body as Node;
    if (!body || body.type !== "BlockStatement") return [];
    const { from, to } = linesOf(body);
    return to - from > 1 ? [{ from, to: to - 1, isBody: true }] : [];
  });
}

/** What a block comment shows: a result after an arrow, or else a literal. Its marks count as code, so that a fix keeps them. */
function shownIn(
  comment: Comment,
  lines: readonly string[],
): Statement["output"] {
  const { from, to } = linesOf(comment);
  const { start, end } = comment.loc ?? {};
  if (comment.type !== "CommentBlock" || comment.value.startsWith("*")) return;
  if (lines[to - 1].slice(end?.column).trim() !== "") return;
  const arrowAt = BLOCK_ARROW.exec(comment.value)?.[0].split("\n").length ?? 0;
  const all = lines.slice(from, to).map((line, offset): ResultLine => {
    let margin = offset === 0
      ? (start?.column ?? 0) + "/*".length
      : /^( *\*( |$))?/.exec(line)?.[0].length ?? 0;
    const opening = offset === arrowAt - 1
      ? BLOCK_ARROW
      : offset === 0 && /^ ?/;
    margin += opening && opening.exec(line.slice(margin))?.[0].length || 0;
    const [text, closing] = line.slice(margin).split(/(\s*\*\/\s*)$/);
    const code = line.slice(0, margin);
    return { at: from + offset, code, mark: "", text, closing };
  });
  // Where the marks have lines of their own, those show nothing.
  const shown = all.filter(({ text }, at) =>
    text.trim() !== "" || all.length === 1 ||
    (at >= (arrowAt || 1) && at < all.length - 1)
  );
  const isPlain = arrowAt === 0;
  const text = shown.map(({ text }) => text).join("\n");
  if (shown.length === 0 || (isPlain && !isLiteral(text, JAVASCRIPT))) return;
  return { to, lines: shown, tolerance: pastedTolerance, isPlain };
}

export function outlineOf(lines: readonly string[], tag?: string): Outline {
  const syntax = parseBlock(lines.join("\n"), tag);
  if (isFault(syntax)) {
    const from = lines.findIndex((line) => line.trim() !== "");
    const last = lines.findLastIndex((line) => line.trim() !== "");
    return {
      statements: [{ from, to: lines.length }],
      comments: [],
      faultAt: Math.max(from, Math.min(syntax.line, last)),
    };
  }
  const statements: Statement[] = [];
  for (const node of syntax.statements) {
    if (node.type === "EmptyStatement") continue;
    const span = spanOf(node, lines);
    const last = statements.at(-1);
    // Statements that share a line are one command.
    const from = last && last.to > span.from
      ? statements.pop()?.from
      : undefined;
    statements.push({ ...span, from: from ?? span.from });
  }
  const inner = syntax.statements.flatMap((node) => [
    ...bodiesIn(node),
    // Only with an arrow, since `strict: true, // throws an error` is a remark.
    ...partsIn(node, lines).map(({ span }) => span)
      .filter(({ to }) => mayShowResult(lines[to - 1], "//")),
    ...watchableIn(node, lines).map(({ span }) => span),
  ]).sort((a, b) => a.from - b.from || b.to - a.to);
  const ends = new Map(
    [...inner, ...statements].filter(({ isBody }) => !isBody)
      .map((statement) => [statement.to, statement]),
  );
  const outputs = new Map<Statement, Statement["output"]>();
  const strays: number[] = [];
  for (const comment of syntax.comments) {
    const { from } = linesOf(comment);
    if (ASYNC_ARROW.test(comment.value)) strays.push(from);
    const output = shownIn(comment, lines);
    if (!output) continue;
    const isAlone = lines[from].search(/\S/) === comment.loc?.start.column;
    const owner = ends.get(isAlone ? from : from + 1);
    const isFree = owner && outputs.get(owner)?.isPlain !== false;
    if (isFree && (owner.isExpression || !output.isPlain)) {
      outputs.set(owner, output);
    } else if (!output.isPlain) strays.push(from);
  }
  const withOutput = (each: Statement) =>
    outputs.has(each) ? { ...each, output: outputs.get(each) } : each;
  return {
    statements: statements.map(withOutput),
    inner: inner.map(withOutput),
    strays,
    comments: syntax.comments.flatMap((comment) =>
      comment.type === "CommentLine"
        ? [{
          line: linesOf(comment).from,
          column: comment.loc?.start.column ?? 0,
        }]
        : []
    ),
  };
}
