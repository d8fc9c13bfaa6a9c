/** Finds the comments of a pasted block that show results, and the statement that each belongs to. */
import type {
  Outline,
  Pasting,
  ResultLine,
  Statement,
} from "../adapter/adapter.ts";
import { quotedInOutput, stripStrings } from "../model/strings.ts";
import { ARROW } from "./paste_adapter.ts";

/** Prose uses these too, so they count only before a literal. */
const OTHER_ARROW = /^ *(?:→|⇒|==>) ?/;
/** The words that may stand before a plain result, as in `// Returns: 3`. */
const LABEL = /^ *(?:returns:|returns(?= |$)|output:) ?/i;
/** A literal, where the language has no grammar for them. */
const LITERAL = /^(-?[\d.]+|(["']).*\2|\[.*\]|\{.*\})$/s;

interface Comment extends ResultLine {
  readonly arrow?: string;
  readonly label?: string;
  readonly isAlone: boolean;
}

/** By their places among the lines. */
function commentsIn(
  lines: readonly string[],
  outline: Outline,
  pasting: Pasting,
) {
  const { commentMark } = pasting;
  const comments = new Map<number, Comment>();
  for (const { line: at, column } of outline.comments) {
    if (!lines[at].startsWith(commentMark, column)) continue;
    const code = lines[at].slice(0, column);
    const rest = lines[at].slice(column + commentMark.length);
    const other = OTHER_ARROW.exec(rest)?.[0];
    const arrow = other && pasting.isLiteral?.(rest.slice(other.length))
      ? other
      : ARROW.exec(rest)?.[0];
    const label = arrow ? undefined : LABEL.exec(rest)?.[0];
    const lead = arrow ?? label;
    const mark = commentMark + (lead?.trimEnd() ?? "");
    const text = lead ? rest.slice(lead.length) : rest.replace(/^ /, "");
    const isAlone = code.trim() === "";
    comments.set(at, { at, code, mark, text, arrow, label, isAlone });
  }
  return comments;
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
function withRest(first: Comment, comments: ReadonlyMap<number, Comment>) {
  const run = [first];
  // An arrow may have a line to itself, above a list or a mapping.
  const isOpener = first.arrow && !first.text.trim() &&
    /^\s*[[{]/.test(comments.get(first.at + 1)?.text ?? "");
  for (let depth = 0, line = first;; run.push(line)) {
    const { code } = stripStrings(line.text, quotedInOutput);
    depth += code.split(/[[{(]/).length - code.split(/[\]})]/).length;
    if (depth <= 0 && !(isOpener && line === first)) return run;
    const next = comments.get(line.at + 1);
    if (!next?.isAlone || next.arrow) return [first];
    line = next;
  }
}

/**
 * `remarks` are the comments that only `results: plain` would take, and `strays` the places of
 * results that belong to no statement. With no `pasting`, a block has none of these.
 */
export function resultCommentsIn(
  lines: readonly string[],
  outline: Outline,
  pasting: Pasting | undefined,
  takesPlain: boolean,
) {
  const results = new Map<Statement, ResultLine[]>();
  const plain: typeof results = new Map();
  /** Those with text after `Output:` that is no literal. It may be prose, so it is never a result. */
  const worded: typeof results = new Map();
  if (!pasting) return { results, remarks: plain, strays: [] };
  const comments = commentsIn(lines, outline, pasting);
  const owners = ownersOf(lines, outline, comments);
  const strays = [...outline.strays ?? []];
  let next = 0;
  for (const comment of comments.values()) {
    const { at, text, arrow } = comment;
    const owner = owners[at]?.isBody ? undefined : owners[at];
    if (at < next) continue;
    if (!owner && arrow) strays.push(at);
    if (!owner) continue;
    const isAtEnd = (line: number) =>
      line === owner.to - 1 || line === owner.to;
    const above = comments.get(at - 1);
    // A label may have a line to itself, with its result below.
    const label = isAtEnd(at) && comment.label ||
      (comment.isAlone && isAtEnd(at - 1) && !above?.text.trim() &&
        above?.label);
    const isResult = arrow || (isAtEnd(at) && pasting.showsError?.(text));
    const goesOn = (found: typeof plain) =>
      found.get(owner)?.at(-1)?.at === at - 1;
    const mayBePlain = label || goesOn(plain) || goesOn(worded) ||
      (owner.isExpression && isAtEnd(at));
    if (!isResult && (!mayBePlain || !text.trim())) continue;
    const run = withRest(comment, comments);
    const whole = run.map(({ text }) => text).join("\n");
    // Several lines below a label may be the output of several statements.
    const isList = label && !comment.label &&
      comments.get(at + run.length)?.isAlone;
    const isPlain = !goesOn(worded) && !isList &&
      (pasting.isLiteral?.(whole) ?? (label && LITERAL.test(whole)));
    const isWorded = goesOn(worded) || /output/i.test(label || "");
    if (!isResult && !isPlain && !isWorded) continue;
    const found = isResult ? results : isPlain ? plain : worded;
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
  // Beside an arrow, a literal is the author's note.
  const remarks = new Map([...worded, ...plain]);
  for (const [owner, shown] of takesPlain ? plain : []) {
    if (!results.has(owner)) results.set(owner, shown);
  }
  for (const owner of results.keys()) remarks.delete(owner);
  return { results, remarks, strays };
}
