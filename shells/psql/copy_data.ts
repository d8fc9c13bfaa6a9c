/** Keeps the data of a `COPY … FROM stdin` that fails to start from running as SQL. */
import type { SqlScanner } from "./scanner.ts";

const BUFFER_CLEARED = "Query buffer reset (cleared).\n";

/** `\copy` takes the rest of its line, so it is written as the statement that it would send. */
function asStatement(command: string): string {
  const rest = command.slice("\\copy".length).replace(/\bpstdin\b/i, "stdin");
  return `COPY${rest.replace(/[\s;]*$/, "")};`;
}

/**
 * On a pipe, psql does not tell whether a COPY has started. So a dollar quote follows it on its line,
 * which psql reaches only after the COPY: data that the COPY has not read falls into the quote, and
 * `\r` discards it.
 */
export function withQuotedData(
  { lines, copies }: SqlScanner,
  marker: string,
): string[] {
  const quote = `$_${marker.replace(/\W/g, "")}$`;
  const typed = [...lines];
  for (const { line, from, to, lastLine } of copies) {
    const text = lines[line];
    const copy = text[from] === "\\"
      ? text.slice(0, from) + asStatement(text.slice(from, to))
      : text.slice(0, to);
    typed[line] = `${copy} ${quote}`;
    typed[lastLine] += `\n${quote}\n\\r\n${text.slice(to)}`;
  }
  return typed;
}

/** The output, less what psql says each time that `withQuotedData` has it discard a quote. */
export function withoutDiscards(output: string, { copies }: SqlScanner) {
  return copies.reduce((text) => text.replace(BUFFER_CLEARED, ""), output);
}
