/** Sets aside the strings and comments of a text, so that a pattern sees only its code. */

/** A string with its quotes and any prefix, or a comment. */
export interface Quoted {
  readonly from: number;
  readonly to: number;
}

/** A language's scanner: gives those of a text, in order, and none inside another. */
export type FindQuoted = (text: string) => Quoted[];

const STRING = /("""|'{3}|["'`])(?:\\[^]|[^\\])*?\1/g;
const STRING_OR_COMMENT = new RegExp(`${STRING.source}|(?<!\\S)(#|//).*`, "g");

function finderOf(pattern: RegExp): FindQuoted {
  return (text) =>
    [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
      from: index,
      to: index + found.length,
    }));
}

/** For what a program has printed, which is in no language and has no comments. */
export const quotedInOutput = finderOf(STRING);
/** For code in a language that has no scanner. */
export const quotedInAnyCode = finderOf(STRING_OR_COMMENT);

/** The text with a `0` for each string or comment, and what those strings held. */
export function stripStrings(
  text: string,
  find: FindQuoted,
): { code: string; strings: string[] } {
  const strings: string[] = [];
  let [code, at] = ["", 0];
  for (const { from, to } of find(text)) {
    const [, , content] =
      /^\w*("""|'{3}|["'`])([^]*)\1$/.exec(text.slice(from, to)) ?? [];
    if (content !== undefined) strings.push(content);
    code += `${text.slice(at, from)}0`;
    at = to;
  }
  return { code: code + text.slice(at), strings };
}
