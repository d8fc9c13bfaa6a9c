/** Writes YAML in few lines. A YAML library would give each item of a long list its own. */
import { isMapping } from "../../core/config/schema.ts";
import { oneLine, printable } from "../../report/text.ts";

/** For a value. Its comment may go further. */
export const WIDTH = 100;
const NEEDS_NO_QUOTES = /^(?!(true|false|null)$)([a-z]([\w ./-]*\w)?|\.)$/i;

/** A value in flow style, as in `{tag: [js, ts]}`. */
export function flow(value: unknown, comma = ", "): string {
  if (Array.isArray(value)) {
    return `[${value.map((each) => flow(each, comma)).join(comma)}]`;
  }
  if (isMapping(value)) {
    const pairs = Object.entries(value).map(([name, each]) =>
      `${flow(name)}: ${flow(each, comma)}`
    );
    return `{${pairs.join(comma)}}`;
  }
  if (typeof value !== "string") return String(value);
  if (NEEDS_NO_QUOTES.test(value)) return value;
  return oneLine(value) === value
    ? `'${value.replaceAll("'", "''")}'`
    : printable(JSON.stringify(value));
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** A value after its key or dash, with a comment. A script keeps its lines, and a list has as many items on each line as fit. */
export function linesOf(lead: string, value: unknown, why = ""): string[] {
  const comment = why && ` # ${oneLine(why)}`;
  const isScript = typeof value === "string" && /^\S.*\n[^]*\S$/.test(value) &&
    printable(value) === value;
  if (isScript) return [`${lead}|-${comment}`, ...indented(value.split("\n"))];
  const [first, ...items] = flow(value, ",\n").split("\n");
  const lines = [lead + first];
  for (const item of items) {
    if (`${lines.at(-1)} ${item}`.length > WIDTH) lines.push(`  ${item}`);
    else lines[lines.length - 1] += ` ${item}`;
  }
  return lines.with(-1, lines.at(-1) + comment);
}
