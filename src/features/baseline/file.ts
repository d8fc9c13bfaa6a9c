import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import { RehearseError } from "../../core/model/errors.ts";
import { whileLocked } from "../../core/os/lock.ts";
import { readText, realPathOf, statOf } from "../../core/os/text_file.ts";
import { writeWhole } from "../../core/os/replace_text.ts";
import { type Entry, FAILURE_KINDS } from "./entry.ts";

const VERSION = 2;
const COUNT = v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)));
const TEXT = v.optional(v.string());
/** Its keys are written in this order. */
const ENTRY = v.object({
  command: v.string(),
  shown: TEXT,
  occurrence: COUNT,
  of: COUNT,
  after: TEXT,
  kind: v.optional(v.picklist(FAILURE_KINDS)),
  by: TEXT,
  flaky: v.optional(v.boolean()),
});
const CHECKED_ENTRY = v.pipe(
  ENTRY,
  v.check(
    ({ kind, occurrence }) => Boolean(kind ?? occurrence),
    "an entry needs a kind",
  ),
  v.check(
    ({ occurrence = 1, of = Infinity }) => occurrence <= of,
    "no such occurrence",
  ),
);
const SCHEMA = v.object({
  version: v.picklist([1, VERSION]),
  files: v.pipe(
    v.custom<object>((input) => !Array.isArray(input), "expected a mapping"),
    v.record(v.string(), v.array(CHECKED_ENTRY)),
  ),
});

type Stored = v.InferOutput<typeof SCHEMA>;

/** A document, and what becomes of its entries. */
export type BaselineChange = [string, (entries: readonly Entry[]) => Entry[]];

/** Returns what it holds, or what is wrong with the text. */
function parse(text: string): Stored | string {
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return "the baseline is damaged (it is not JSON): restore it";
  }
  const { version } = Object(data);
  if (version > VERSION) {
    return `the baseline has version ${version}, from a newer rehearse: upgrade`;
  }
  const { success, output, issues } = v.safeParse(SCHEMA, data);
  if (success) return output;
  const place = v.getDotPath(issues[0]) ?? "top";
  const [{ message }] = issues;
  return `the baseline is damaged (at ${place}: ${message}): restore it`;
}

export function lineOf(entry: Entry): string {
  return JSON.stringify(entry, Object.keys(ENTRY.entries));
}

/** One line for each entry, so that a change to the baseline reads well in a diff. */
function textOf(files: [string, readonly Entry[]][]): string {
  const lists = files.sort(([a], [b]) => a < b ? -1 : 1).map(([name, all]) => {
    const lines = all.map((entry) => `\n      ${lineOf(entry)}`).sort();
    return `\n    ${JSON.stringify(name)}: [${lines}\n    ]`;
  });
  return `{\n  "version": ${VERSION},\n  "files": {${lists}\n  }\n}\n`;
}

/** The file of known failures. One that does not exist yet lists none. */
function read(path: string, mayReplace: boolean): Stored & { text?: string } {
  const empty: Stored = { version: VERSION, files: {} };
  const text = statOf(path) && readText(path);
  const stored = text === undefined ? empty : parse(text);
  if (typeof stored !== "string") return { ...stored, text };
  if (mayReplace) return { ...empty, text };
  throw new RehearseError(
    `${path}: ${stored}, or start afresh with --update-baseline --force`,
  );
}

/** A document's name in the baseline, which is the same from any folder, and through any link. */
function nameIn(path: string, document: string): string {
  return relative(realPathOf(dirname(path)), realPathOf(document));
}

/** Throws if the file is damaged or newer, unless it may be replaced. */
export function readBaseline(path: string, mayReplace = false) {
  const { version, files, text } = read(path, mayReplace);
  const byName = new Map<string, readonly Entry[]>(Object.entries(files));
  const entriesOf = (document: string) =>
    byName.get(nameIn(path, document)) ?? [];
  return { version, exists: text !== undefined, entriesOf };
}

/** Makes the changes in the file as it is now, since another run may have written it. Documents that are gone lose their entries. */
export function changeBaseline(
  path: string,
  changes: readonly BaselineChange[],
  mayReplace = false,
): Promise<void> {
  const folder = realPathOf(dirname(path));
  return whileLocked(folder, async () => {
    const { text, files: stored } = read(path, mayReplace);
    const files = new Map<string, readonly Entry[]>(Object.entries(stored));
    for (const [document, change] of changes) {
      const name = nameIn(path, document);
      files.set(name, change(files.get(name) ?? []));
    }
    const kept = [...files].filter(([name, entries]) =>
      entries.length > 0 && statOf(resolve(folder, name))
    );
    await writeWhole(path, text, textOf(kept));
  });
}
