import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import { RehearseError } from "../model/errors.ts";
import { writeWhole } from "../os/write_whole.ts";
import { readText, realPathOf, statOf } from "../os/text_file.ts";
import type { Entry } from "./baseline.ts";

const VERSION = 1;

const SCHEMA = v.object({
  version: v.literal(VERSION),
  files: v.pipe(
    v.custom<object>((input) => !Array.isArray(input), "expected a mapping"),
    v.record(
      v.string(),
      v.array(v.object({
        command: v.string(),
        occurrence: v.pipe(v.number(), v.integer(), v.minValue(1)),
        flaky: v.optional(v.boolean()),
      })),
    ),
  ),
});

/** Returns the entries by file, or what is wrong with the text. */
function parse(text: string): Record<string, Entry[]> | string {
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
  if (success) return output.files;
  const place = v.getDotPath(issues[0]) ?? "top";
  return `the baseline is damaged (at ${place}: ${
    issues[0].message
  }): restore it`;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** One line for each entry, so that a change to the baseline reads well in a diff. */
function textOf(files: ReadonlyMap<string, readonly Entry[]>): string {
  const lists = [...files].filter(([, entries]) => entries.length > 0)
    .sort(([a], [b]) => compare(a, b))
    .map(([name, entries]) => {
      const lines = entries.toSorted((a, b) =>
        compare(a.command, b.command) || a.occurrence - b.occurrence
      ).map((entry) => `      ${JSON.stringify(entry)}`);
      return `\n    ${JSON.stringify(name)}: [\n${lines.join(",\n")}\n    ]`;
    });
  return `{\n  "version": ${VERSION},\n  "files": {${lists}\n  }\n}\n`;
}

/** The file of known failures. One that does not exist yet lists none. */
export class BaselineFile {
  readonly #text: string | undefined;
  readonly #folder: string;
  readonly #files: Map<string, readonly Entry[]>;

  /** Throws if the file is damaged or newer, unless it may be replaced. */
  constructor(readonly path: string, mayReplace = false) {
    this.#folder = realPathOf(dirname(path));
    this.#text = statOf(path) && readText(path);
    const files = this.#text === undefined ? {} : parse(this.#text);
    if (typeof files === "string" && !mayReplace) {
      throw new RehearseError(
        `${path}: ${files}, or start afresh with --update-baseline --force`,
      );
    }
    this.#files = new Map(
      typeof files === "string" ? [] : Object.entries(files),
    );
  }

  /** The same from any folder, and through any link. */
  #nameOf(document: string): string {
    return relative(this.#folder, realPathOf(document));
  }

  entriesOf(document: string): readonly Entry[] {
    return this.#files.get(this.#nameOf(document)) ?? [];
  }

  set(document: string, entries: readonly Entry[]): void {
    this.#files.set(this.#nameOf(document), entries);
  }

  /** Writes it in one step, without the entries of documents that are gone. */
  async save(): Promise<void> {
    const text = textOf(
      new Map(
        [...this.#files].filter(([name]) =>
          statOf(resolve(this.#folder, name))
        ),
      ),
    );
    await writeWhole(this.path, this.#text, text);
  }
}
