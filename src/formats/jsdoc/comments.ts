/** Finds the doc comments of a source file. Only a parse tells them from the same text in a string. */
import {
  type Comment,
  isFault,
  linesOf,
  type Node,
  nodesIn,
  outerNodesIn,
  parseBlock,
  rangeOf,
  type Syntax,
} from "../../../shells/node/syntax.ts";

const STAR = /^\s*(\* ?|$)/;
const CLOSING_STARS = /(?<=\s)\*+$/;

/** One line of a comment: the source's line is these three together. */
export interface CommentLine {
  /** From 0. */
  readonly at: number;
  readonly before: string;
  readonly text: string;
  readonly after: string;
}

/** The line, with the start of its text taken for margin: so many letters, or what a pattern matches. */
export function shifted(line: CommentLine, by: number | RegExp): CommentLine {
  const { before, text } = line;
  const width = typeof by === "number" ? by : by.exec(text)?.[0].length ?? 0;
  return {
    ...line,
    before: before + text.slice(0, width),
    text: text.slice(width),
  };
}

function nameOf(node: Node | null | undefined): string | undefined {
  if (!node) return undefined;
  if (node.type === "Identifier") return node.name;
  if (node.type === "VariableDeclaration") return nameOf(node.declarations[0]);
  if ("declaration" in node) return nameOf(node.declaration);
  return nameOf("id" in node && node.id || "key" in node && node.key || null);
}

/** The name under which the file knows its default export. */
export function defaultNameIn(
  { source, statements }: Syntax,
): string | undefined {
  const textOf = (part: Node) => source.slice(...rangeOf(part));
  function exportedBy(node: Node): Node | undefined {
    switch (node.type) {
      case "ExportDefaultDeclaration":
        return node.declaration;
      case "TSExportAssignment":
        return node.expression;
      case "ExportSpecifier":
        return /\sas\s+default$/.test(textOf(node)) ? node.local : undefined;
      case "AssignmentExpression":
        return textOf(node.left) === "module.exports" ? node.right : undefined;
    }
  }
  return nameOf(statements.flatMap(outerNodesIn).map(exportedBy).find(Boolean));
}

/** Takes off the comment's own marks, and the stars of its margin if it has those. */
function linesIn(
  comment: Comment,
  source: string,
  lines: readonly string[],
): CommentLine[] {
  const [start, end] = rangeOf(comment);
  const inner = source.slice(start + "/**".length, end - "*/".length);
  const texts = inner.replace(CLOSING_STARS, "").split("\n");
  const hasStars = texts.slice(1).every((text) => STAR.test(text));
  return texts.map((whole, offset) => {
    const at = linesOf(comment).from + offset;
    const text = offset === texts.length - 1 ? whole.trimEnd() : whole;
    const column = offset === 0
      ? (comment.loc?.start.column ?? 0) + "/**".length
      : 0;
    const [before, after] = [
      lines[at].slice(0, column),
      lines[at].slice(column + text.length),
    ];
    return shifted(
      { at, before, text, after },
      offset > 0 && hasStars ? STAR : 0,
    );
  });
}

/** The lines of each doc comment, and the name of what it documents. */
export function docCommentsIn({ source, statements, comments }: Syntax) {
  const lines = source.split("\n");
  const subjects = new Map(
    statements.flatMap(nodesIn).map((
      node,
    ) => [node.leadingComments?.at(-1), node]),
  );
  return comments
    .filter(({ type, value }) =>
      type === "CommentBlock" && value.startsWith("*")
    )
    .map((comment) => ({
      lines: linesIn(comment, source, lines),
      subject: nameOf(subjects.get(comment)) ?? "",
    }));
}

/**
 * The lines, from 0, on which a run of `//` comments opens an example with `>`.
 * That also opens a quotation, so code must follow it, and a reply must follow that.
 */
export function promptsIn({ comments }: Syntax): number[] {
  const texts = new Map(
    comments.filter(({ type }) => type === "CommentLine").map((
      comment,
    ) => [linesOf(comment).from, comment.value.replace(/^\/*/, "").trim()]),
  );
  const found: number[] = [];
  let isCounted = false;
  for (const [at, text] of texts) {
    isCounted &&= texts.has(at - 1);
    const hasReply = /^[^>]/.test(texts.get(at + 1) ?? "");
    if (isCounted || !text.startsWith("> ") || !hasReply) continue;
    const syntax = parseBlock(text.slice("> ".length));
    isCounted = !isFault(syntax) || syntax.isOpen;
    if (isCounted) found.push(at);
  }
  return found;
}
