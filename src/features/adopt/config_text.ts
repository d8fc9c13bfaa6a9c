/** Writes a config whose values may have comments, in few lines. A YAML library would give each item of a long list its own. */
import { isMapping } from "../../core/config/schema.ts";
import { oneLine, printable } from "../../report/text.ts";

/** A value, with what it is there for. */
export class Noted {
  constructor(readonly value: unknown, readonly note: string) {}
}

export type Config = Readonly<Record<string, unknown>>;

const HEAD = "# Written by rehearse --adopt. Edit it freely.";
/** For a value. Its comment may go further. */
const WIDTH = 100;
const NEEDS_NO_QUOTES = /^(?!(true|false|null)$)([a-z]([\w ./-]*\w)?|\.)$/i;

/** The value without its comments. */
export function plain(value: unknown): unknown {
  if (value instanceof Noted) return plain(value.value);
  if (Array.isArray(value)) return value.map(plain);
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, plain(each)]),
  );
}

function notesIn(value: unknown): string[] {
  if (value instanceof Noted) return [value.note];
  return typeof value === "object"
    ? [...new Set(Object.values(value ?? {}).flatMap(notesIn))]
    : [];
}

/** A value as YAML, on one line. */
export function inline(given: unknown): string {
  const value = plain(given);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isMapping(value)) {
    const pairs = Object.entries(value).map((pair) => pair.map(inline));
    return `{${pairs.map((pair) => pair.join(": ")).join(", ")}}`;
  }
  if (typeof value !== "string") return String(value);
  if (NEEDS_NO_QUOTES.test(value)) return value;
  return oneLine(value) === value
    ? `'${value.replaceAll("'", "''")}'`
    : printable(JSON.stringify(value));
}

/** A list of texts, with as many on each line as fit. */
function filled(lead: string, items: readonly unknown[], margin: string) {
  const lines = [`${lead}[`];
  for (const [at, item] of items.entries()) {
    const text = inline(item) + (at < items.length - 1 ? "," : "]");
    const joined = `${lines.at(-1)}${at > 0 ? " " : ""}${text}`;
    if (at > 0 && joined.length > WIDTH) lines.push(margin + text);
    else lines[lines.length - 1] = joined;
  }
  return lines;
}

/** `lead` is a value's key or dash, and `margin` is the indentation of what stands below that. */
function linesOf(lead: string, given: unknown, margin: string): string[] {
  const value = given instanceof Noted ? given.value : given;
  const notes = notesIn(given);
  const comment = notes.length === 1 ? ` # ${oneLine(notes[0])}` : "";
  const noted = (lines: string[], at = -1) =>
    lines.with(at, lines.at(at) + comment);
  const whole = lead + inline(value);
  const isScript = typeof value === "string" && /^\S.*\n[^]*\S$/.test(value) &&
    printable(value) === value;
  if (isScript) {
    const lines = value.split("\n").map((line) => line && margin + line);
    return noted([`${lead}|-`, ...lines], 0);
  }
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) {
    return noted(filled(lead, value, margin));
  }
  // What stands at the top, and what holds a script, is easier to edit on lines of its own.
  const isShort = whole.length <= WIDTH && notes.length <= 1 &&
    margin.length > 2 && !whole.includes(': "');
  if (isShort || typeof value !== "object") return noted([whole]);
  const below = Object.entries(value ?? {}).flatMap(([name, each]) =>
    linesOf(
      margin + (Array.isArray(value) ? "- " : `${inline(name)}: `),
      each,
      `${margin}  `,
    )
  );
  // A mapping's first key stands beside its dash.
  const lines = lead.endsWith("- ")
    ? below.with(0, lead + below[0].trimStart())
    : [lead.trimEnd(), ...below];
  return given instanceof Noted ? noted(lines) : lines;
}

export function configLines(config: Config): string[] {
  return [
    HEAD,
    ...Object.entries(config).flatMap(([name, value]) =>
      linesOf(`${name}: `, value, "  ")
    ),
  ];
}
