/** Finds the doc comments of a source file. Only a parse tells them from the same text in a string. */
import {
  type Comment,
  type Fault,
  isFault,
  linesOf,
  type Node,
  nodesIn,
  parseBlock,
  parseFile,
  rangeOf,
} from "../../../shells/node/syntax.ts";

/** One line of a comment: the source's line is these three together. */
export interface CommentLine {
  /** From 0. */
  readonly at: number;
  readonly before: string;
  readonly text: string;
  readonly after: string;
}

export interface DocComment {
  readonly lines: readonly CommentLine[];
  /** The name of what it documents. */
  readonly subject?: string;
}

export interface DocComments {
  readonly comments: readonly DocComment[];
  /** The lines, from 0, on which a run of `//` comments opens an example with `>`. */
  readonly prompted: readonly number[];
  /** The name under which the file knows its default export. */
  readonly defaultName?: string;
}

function nameOf(node: Node | null | undefined): string | undefined {
  if (!node) return undefined;
  if (node.type === "Identifier") return node.name;
  if (node.type === "VariableDeclaration") return nameOf(node.declarations[0]);
  if ("declaration" in node) return nameOf(node.declaration);
  return nameOf("id" in node && node.id || "key" in node && node.key || null);
}

function defaultExportIn(node: Node, source: string): Node | undefined {
  const textOf = (part: Node) => source.slice(...rangeOf(part));
  switch (node.type) {
    case "ExportDefaultDeclaration":
      return node.declaration;
    case "TSExportAssignment":
      return node.expression;
    case "ExportNamedDeclaration":
      return node.specifiers.flatMap((each) =>
        "local" in each && textOf(each.local) !== "default" &&
          textOf(each.exported) === "default"
          ? [each.local]
          : []
      )[0];
    case "ExpressionStatement":
      return node.expression.type === "AssignmentExpression" &&
          textOf(node.expression.left) === "module.exports"
        ? node.expression.right
        : undefined;
  }
}

/** Takes off the comment's own marks, and the stars of its margin if it has those. */
function linesIn(
  lines: readonly string[],
  from: number,
  [opening, closing]: readonly number[],
): CommentLine[] {
  const ends = lines.map((line, at) =>
    at === lines.length - 1
      ? line.slice(0, closing - "*/".length).trimEnd().length
      : line.length
  );
  const stars = lines.map((line, at) =>
    /^\s*(\* ?|$)/.exec(line.slice(0, ends[at]))?.[0].length
  );
  const hasStars = stars.slice(1).every((width) => width !== undefined);
  return lines.map((line, at) => {
    const start = at === 0
      ? opening + "/**".length
      : hasStars
      ? stars[at] ?? 0
      : 0;
    return {
      at: from + at,
      before: line.slice(0, start),
      text: line.slice(start, ends[at]),
      after: line.slice(Math.max(start, ends[at])),
    };
  });
}

/** A `>` also opens a quotation, so code must follow it, and a reply must follow that. */
function promptedIn(comments: readonly Comment[]): number[] {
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

export function docCommentsIn(
  lines: readonly string[],
  path: string,
): DocComments | Fault {
  const syntax = parseFile(lines.join("\n"), path);
  if (isFault(syntax)) return syntax;
  const { source, statements, comments } = syntax;
  const byStart = Map.groupBy(
    statements.flatMap(nodesIn),
    (node) => rangeOf(node)[0],
  );
  const space = /\s*/y;
  return {
    comments: comments.filter(({ type, value }) =>
      type === "CommentBlock" && value.startsWith("*")
    ).map((comment) => {
      const { from, to } = linesOf(comment);
      const { start, end } = comment.loc ?? {};
      space.lastIndex = rangeOf(comment)[1];
      space.test(source);
      return {
        lines: linesIn(lines.slice(from, to), from, [
          start?.column ?? 0,
          end?.column ?? 0,
        ]),
        subject: nameOf(byStart.get(space.lastIndex)?.[0]),
      };
    }),
    prompted: promptedIn(comments),
    defaultName: nameOf(
      statements.map((node) => defaultExportIn(node, source)).find(Boolean),
    ),
  };
}
