import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import { RehearseError } from "../../core/model/errors.ts";
import { whileLocked } from "../../core/os/lock.ts";
import { readText, realPathOf, statOf } from "../../core/os/text_file.ts";
import { writeWhole } from "../../core/os/write_whole.ts";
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
type EntriesChange = (entries: readonly Entry[]) => readonly Entry[];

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
  return `the baseline is damaged (at ${place}: ${
    issues[0].message
  }): restore it`;
}

function lineOf(entry: Entry): string {
  return JSON.stringify(entry, Object.keys(ENTRY.entries));
}

/** One line for each entry, so that a change to the baseline reads well in a diff. */
function textOf(files: ReadonlyMap<string, readonly Entry[]>): string {
  const lists = [...files.keys()].sort().flatMap((name) => {
    const lines = files.get(name)?.map((entry) => `      ${lineOf(entry)}`);
    if (!lines?.length) return [];
    return `\n    ${JSON.stringify(name)}: [\n${
      lines.sort().join(",\n")
    }\n    ]`;
  });
  return `{\n  "version": ${VERSION},\n  "files": {${lists}\n  }\n}\n`;
}

/** The file of known failures. One that does not exist yet lists none. */
export class BaselineFile {
  readonly #folder: string;
  readonly #stored: Stored;
  /** Whether the file was there when the run began. */
  readonly exists: boolean;
  readonly #changes = new Map<string, EntriesChange>();

  /** Throws if the file is damaged or newer, unless it may be replaced. */
  constructor(readonly path: string, readonly mayReplace = false) {
    this.#folder = realPathOf(dirname(path));
    const { text, stored } = this.#read();
    this.#stored = stored;
    this.exists = text !== undefined;
  }

  get isVersion1(): boolean {
    return this.#stored.version === 1;
  }

  get isChanged(): boolean {
    return this.#changes.size > 0;
  }

  #read(): { text?: string; stored: Stored } {
    const empty: Stored = { version: VERSION, files: {} };
    const text = statOf(this.path) && readText(this.path);
    const stored = text === undefined ? empty : parse(text);
    if (typeof stored !== "string") return { text, stored };
    if (this.mayReplace) return { text, stored: empty };
    throw new RehearseError(
      `${this.path}: ${stored}, or start afresh with --update-baseline --force`,
    );
  }

  /** The same from any folder, and through any link. */
  #nameOf(document: string): string {
    return relative(this.#folder, realPathOf(document));
  }

  entriesOf(document: string): readonly Entry[] {
    const [{ files }, name] = [this.#stored, this.#nameOf(document)];
    return Object.hasOwn(files, name) ? files[name] : [];
  }

  set(document: string, entries: readonly Entry[]): void {
    this.#changes.set(this.#nameOf(document), () => entries);
  }

  drop(document: string, dropped: readonly Entry[]): void {
    const lines = new Set(dropped.map(lineOf));
    this.#changes.set(
      this.#nameOf(document),
      (entries) => entries.filter((entry) => !lines.has(lineOf(entry))),
    );
  }

  /** Makes the changes in the file as it is now, since another run may have written it. Documents that are gone lose their entries. */
  async save(): Promise<void> {
    await whileLocked(this.#folder, async () => {
      const { text, stored } = this.#read();
      const files = new Map<string, readonly Entry[]>(
        Object.entries(stored.files),
      );
      for (const [name, change] of this.#changes) {
        files.set(name, change(files.get(name) ?? []));
      }
      for (const name of files.keys()) {
        if (!statOf(resolve(this.#folder, name))) files.delete(name);
      }
      await writeWhole(this.path, text, textOf(files));
    });
  }
}
