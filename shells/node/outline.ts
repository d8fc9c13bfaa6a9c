import type {
  Outline,
  ResultLine,
  Statement,
} from "../../src/core/adapter/adapter.ts";
import { isLiteral } from "../../src/core/match/value/parse.ts";
import { mayShowResult } from "../../src/core/read/paste_adapter.ts";
import { JAVASCRIPT } from "./literals.ts";
import {
  type Comment,
  isFault,
  isFunction,
  linesOf,
  type Node,
  nodesIn,
  parseBlock,
  textAround,
} from "./syntax.ts";
import { pastedTolerance } from "./tolerance.ts";
import { spanOf, watchablesIn } from "./watchable.ts";

const BLOCK_ARROW = /^(?:\s|(?<=\n *)\*)*[=-]> ?/;
/** jsdoctest's `// async => 3`, for what a promise resolves to. */
const ASYNC_ARROW = /^\s*async\s*=>/;

/** The lines on which a function's braces are open. */
function bodiesIn(root: Node): Statement[] {
  return nodesIn(root).flatMap((node) => {
    if (!isFunction(node) || node.body.type !== "BlockStatement") return [];
    const { from, to } = linesOf(node.body);
    return to - from > 1 ? [{ from, to: to - 1, isBody: true }] : [];
  });
}

/** What a block comment shows: a result after an arrow, or else a literal. Its marks count as code, so that a fix keeps them. */
function shownIn(
  comment: Comment,
  lines: readonly string[],
): Statement["output"] {
  const { from, to } = linesOf(comment);
  const { before, after } = textAround(comment, lines);
  if (comment.type !== "CommentBlock" || comment.value.startsWith("*")) return;
  if (after.trim() !== "") return;
  const arrowAt = BLOCK_ARROW.exec(comment.value)?.[0].split("\n").length ?? 0;
  const all = lines.slice(from, to).map((line, offset): ResultLine => {
    let margin = offset === 0
      ? `${before}/*`.length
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
    const span = spanOf(node, lines);
    const last = statements.at(-1);
    // Statements that share a line are one command.
    if (!last || last.to <= span.from) statements.push(span);
    else Object.assign(last, span, { from: last.from });
  }
  const inner = syntax.statements.flatMap((node) => [
    ...bodiesIn(node),
    // A part needs an arrow, since `strict: true, // throws an error` is a remark.
    ...watchablesIn(node, lines).map(({ span }) => span).filter((span) =>
      !span.isLink || span.isExpression ||
      mayShowResult(lines[span.to - 1], "//")
    ),
  ]).sort((a, b) => a.from - b.from || b.to - a.to);
  const ends = new Map(
    [...inner, ...statements].filter(({ isBody }) => !isBody)
      .map((statement) => [statement.to, statement]),
  );
  const strays: number[] = [];
  for (const comment of syntax.comments) {
    const { from } = linesOf(comment);
    if (ASYNC_ARROW.test(comment.value)) strays.push(from);
    const output = shownIn(comment, lines);
    if (!output) continue;
    const isAlone = textAround(comment, lines).before.trim() === "";
    const owner = ends.get(isAlone ? from : from + 1);
    const isFree = owner && owner.output?.isPlain !== false;
    if (isFree && (owner.isExpression || !output.isPlain)) {
      Object.assign(owner, { output });
    } else if (!output.isPlain) strays.push(from);
  }
  const comments = syntax.comments.filter(({ type }) => type === "CommentLine")
    .map((each) => ({
      line: linesOf(each).from,
      column: each.loc?.start.column ?? 0,
    }));
  return { statements, inner, strays, comments };
}
