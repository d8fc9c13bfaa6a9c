import type { Scan } from "./scanner.ts";

/** The text, with the semicolon that a script's last statement may leave out. */
export function terminated(text: string, scan: Scan): string {
  return scan(text).open && !scan(`${text}\n;`).open ? `${text}\n;` : text;
}

/** Cuts a script into what would be typed at each prompt. */
export function statementsOf(script: string, scan: Scan): string[] {
  const { lines, statements } = scan(script);
  return statements
    .map(({ from, to }) => terminated(lines.slice(from, to).join("\n"), scan));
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
    scan: (lines: readonly string[]) => scan(lines.join("\n")),
    takesTable: (statement: string) => returnsRows(statement, scan),
  };
}
