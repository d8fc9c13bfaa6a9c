/** Finds the comments of a pasted block that show results, and the statement that each belongs to. */
import type {
  Outline,
  Pasting,
  ResultLine,
  Statement,
} from "../adapter/adapter.ts";

/** `#> 3`, `# => 3`, `#=>3` or `// -> 3`, after the comment's mark. */
const ARROW = /^ *(?:[=-]?>(?: |$)|=>(?![=>]))/;
/** Prose uses these too, so they count only before a literal. */
const OTHER_ARROW = /^ *(?:→|⇒|==>) ?/;
const STRING = /(["'`])(?:\\.|[^\\])*?\1/g;

/** Whether a line seems to hold a result, for a block that is not parsed. */
export function mayShowResult(line: string, commentMark: string): boolean {
  return line.split(commentMark).slice(1).some((rest) => ARROW.test(rest));
}

export interface ResultComments {
  readonly results: ReadonlyMap<Statement, readonly ResultLine[]>;
  /** The comments that only `results: plain` would take. */
  readonly remarks: ReadonlyMap<Statement, readonly ResultLine[]>;
  /** The places of results that belong to no statement. */
  readonly strays: readonly number[];
}

interface Comment extends ResultLine {
  readonly hasArrow: boolean;
  readonly isAlone: boolean;
}

function commentsIn(
  lines: readonly string[],
  { comments }: Outline,
  { commentMark, isLiteral }: Pasting,
): Map<number, Comment> {
  return new Map(comments.flatMap(({ line: at, column }) => {
    if (!lines[at].startsWith(commentMark, column)) return [];
    const code = lines[at].slice(0, column);
    const rest = lines[at].slice(column + commentMark.length);
    const other = OTHER_ARROW.exec(rest)?.[0];
    const arrow = other && isLiteral?.(rest.slice(other.length))
      ? other
      : ARROW.exec(rest)?.[0];
    return [[at, {
      at,
      code,
      mark: commentMark + (arrow?.trimEnd() ?? ""),
      text: arrow ? rest.slice(arrow.length) : rest.replace(/^ /, ""),
      hasArrow: arrow !== undefined,
      isAlone: code.trim() === "",
    }]];
  }));
}

/** For each line, the innermost statement that it is part of, or whose comments it carries on. */
function ownersOf(
  lines: readonly string[],
  { statements, inner = [] }: Outline,
  comments: ReadonlyMap<number, Comment>,
): (Statement | undefined)[] {
  const owners: (Statement | undefined)[] = lines.map(() => undefined);
  const claim = (statement: Statement, least: number) => {
    let end = statement.output?.to ?? statement.to;
    const follows = (next?: Comment) =>
      next?.isAlone && next.code.length >= least;
    while (!statement.isBody && follows(comments.get(end))) end++;
    owners.fill(statement, statement.from, end);
  };
  for (const statement of statements) claim(statement, 0);
  for (const statement of inner) {
    claim(statement, lines[statement.from].search(/\S/));
  }
  return owners;
}

/** A comment, with those below it that close the brackets which it opens. */
function withRest(
  first: Comment,
  comments: ReadonlyMap<number, Comment>,
): Comment[] {
  const run: Comment[] = [];
  let depth = 0;
  for (
    let line: Comment | undefined = first;
    line && (line === first || (line.isAlone && !line.hasArrow));
    line = comments.get(line.at + 1)
  ) {
    const text = line.text.replace(STRING, "");
    depth += text.split(/[[{(]/).length - text.split(/[\]})]/).length;
    run.push(line);
    const isOpened = line === first && first.hasArrow && !line.text.trim() &&
      /^\s*[[{]/.test(comments.get(line.at + 1)?.text ?? "");
    if (depth <= 0 && !isOpened) return run;
  }
  return [first];
}

export function resultCommentsIn(
  lines: readonly string[],
  outline: Outline,
  pasting: Pasting,
  takesPlain: boolean,
): ResultComments {
  const comments = commentsIn(lines, outline, pasting);
  const owners = ownersOf(lines, outline, comments);
  const results = new Map<Statement, ResultLine[]>();
  const plain = new Map<Statement, ResultLine[]>();
  const strays = [...outline.strays ?? []];
  let next = 0;
  for (const comment of comments.values()) {
    const { at, text, hasArrow } = comment;
    const owner = owners[at]?.isBody ? undefined : owners[at];
    if (at < next) continue;
    if (!owner) {
      if (hasArrow) strays.push(at);
      continue;
    }
    const isAtEnd = at === owner.to - 1 || at === owner.to;
    const isResult = hasArrow || (isAtEnd && pasting.showsError?.(text));
    const mayBePlain = owner.isExpression &&
      (isAtEnd || plain.get(owner)?.at(-1)?.at === at - 1);
    if (!isResult && !mayBePlain) continue;
    const run = withRest(comment, comments);
    const whole = run.map(({ text }) => text).join("\n");
    if (!isResult && !pasting.isLiteral?.(whole)) continue;
    const found = isResult ? results : plain;
    if (!found.has(owner)) found.set(owner, []);
    for (const line of run) found.get(owner)?.push(line);
    next = at + run.length;
  }
  for (const statement of [...outline.statements, ...outline.inner ?? []]) {
    if (!statement.output) continue;
    const found = statement.output.isPlain ? plain : results;
    const lines = [...found.get(statement) ?? [], ...statement.output.lines];
    found.set(statement, lines.sort((a, b) => a.at - b.at));
  }
  strays.sort((a, b) => a - b);
  // Beside an arrow, a literal is the author's note.
  for (const owner of results.keys()) plain.delete(owner);
  return takesPlain
    ? { results: new Map([...results, ...plain]), remarks: new Map(), strays }
    : { results, remarks: plain, strays };
}
