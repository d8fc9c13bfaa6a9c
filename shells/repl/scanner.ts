/** Follows a language's brackets, strings and comments from line to line. */
export interface Scanner {
  /** Takes the next line, and gives the column of the comment that ends it, if one does. */
  feed(line: string): number | undefined;
  /** Whether the lines so far cannot be a whole statement. */
  readonly isOpen: boolean;
  /** Whether this line would carry on a statement that could also have ended. */
  goesOnWith(line: string): boolean;
}

/** What `paste` needs of a block: its top-level statements, and its real comments. */
export function scanBlock(scanner: Scanner, lines: readonly string[]) {
  const statements: { from: number; to: number }[] = [];
  const comments: { line: number; column: number }[] = [];
  /** The links of chains, whose values are not seen. A result there gets a warning. */
  const inner: { from: number; to: number; isBody: true }[] = [];
  for (const [line, text] of lines.entries()) {
    const last = statements.at(-1);
    const goesOn = scanner.isOpen || scanner.goesOnWith(text);
    const column = scanner.feed(text);
    if (column !== undefined) comments.push({ line, column });
    if (text.slice(0, column).trim() === "") continue;
    if (last && scanner.goesOnWith(text)) {
      inner.push({ from: last.to - 1, to: line, isBody: true });
    }
    if (last && goesOn) last.to = line + 1;
    else statements.push({ from: line, to: line + 1 });
  }
  return { statements, inner, comments };
}

/** What a sticky pattern matches at a place in a line. */
export function matchAt(
  pattern: RegExp,
  line: string,
  at: number,
): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(line);
}
