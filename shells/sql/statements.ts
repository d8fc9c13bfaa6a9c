/** Follows a client's input line by line, as the client does to choose its prompt. */
export interface StatementScanner {
  feed(line: string): void;
  /** Whether anything but space and comments has been seen. */
  readonly hasContent: boolean;
  /** What the client still waits for the end of. */
  readonly open: string | undefined;
  /** How many rows of data have come, while more may. */
  readonly copiedRows?: number;
  /** The column of the `--` comment in the last line. */
  readonly commentAt: number | undefined;
  /** The last statement's words outside brackets and quotes, in lower case; or a client's command, as `\d`. */
  readonly words: readonly string[];
}

/** Scans a text, or with none, nothing yet. */
export type Scan = (text?: string) => StatementScanner;

/** Finds the statements and comments of a script. Statements that share a line are one. */
export function outline(lines: readonly string[], scan: Scan) {
  const statements: { from: number; to: number }[] = [];
  const comments: { line: number; column: number }[] = [];
  let scanner = scan();
  let from = 0;
  for (const [line, text] of lines.entries()) {
    scanner.feed(text);
    if (scanner.commentAt !== undefined) {
      comments.push({ line, column: scanner.commentAt });
    }
    if (scanner.open !== undefined || scanner.copiedRows !== undefined) {
      continue;
    }
    if (scanner.hasContent) statements.push({ from, to: line + 1 });
    scanner = scan();
    from = line + 1;
  }
  if (from < lines.length) statements.push({ from, to: lines.length });
  return { statements, comments };
}

/** The text, with the semicolon that a script's last statement may leave out. */
export function terminated(text: string, scan: Scan): string {
  return scan(text).open && !scan(`${text}\n;`).open ? `${text}\n;` : text;
}

/** Cuts a script into what would be typed at each prompt. */
export function statementsOf(script: string, scan: Scan): string[] {
  const lines = script.split("\n");
  return outline(lines, scan).statements
    .map(({ from, to }) => terminated(lines.slice(from, to).join("\n"), scan));
}

export function isEmpty({ hasContent, open }: StatementScanner): boolean {
  return !hasContent && open === undefined;
}

const QUERY =
  /^(select|values|table|show|explain|fetch|execute|pragma|\\(d[a-zA-Z]*|l|list|z)\+?)$/;
const CHANGE = /^(insert|update|delete|merge|replace)$/;

/** Whether the last statement of a text returns rows. */
export function returnsRows(text: string, scan: Scan): boolean {
  const { words } = scan(text);
  const verb = words[0] === "with"
    ? words.find((word) =>
      word === "select" || word === "values" || CHANGE.test(word)
    ) ?? "select"
    : words[0] ?? "";
  if (CHANGE.test(verb)) return words.includes("returning");
  const isSetting = verb === "pragma" && words.includes("=");
  return QUERY.test(verb) && !isSetting &&
    !(verb === "select" && words.includes("into")) &&
    !words.some((word) => /^\\g(set|exec)$/.test(word));
}

/** How an adapter reads SQL blocks that have no prompts. */
export function pasting(scan: Scan) {
  return {
    commentMark: "--",
    scan: (lines: readonly string[]) => outline(lines, scan),
    takesTable: (statement: string) => returnsRows(statement, scan),
  };
}
