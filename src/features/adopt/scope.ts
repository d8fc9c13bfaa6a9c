/** Which files an adopted config takes. Pure. */
import { formatNameOf } from "../../formats/index.ts";
import { plural } from "../../report/text.ts";
import { literalGlob } from "./config.ts";
import { type Config, Noted } from "./config_text.ts";

const MOST_ROOTS = 8;

/** The entries at the project's top that hold these documents, so that a new page beside them is read. */
export function rootsOf(paths: readonly string[]): string[] {
  const roots = [...new Set(paths.map((path) => path.split("/")[0]))];
  return roots.length > MOST_ROOTS ? ["."] : roots;
}

/** The files that a config takes, if these have examples. */
export class Scope {
  readonly #roots: readonly string[];
  readonly #named: boolean;
  readonly #formats: Map<string, string[]>;

  /** `named` are the paths that the user gave. */
  constructor(readonly documents: readonly string[], named: readonly string[]) {
    this.#roots = named.length > 0 ? named : rootsOf(documents);
    this.#formats = Map.groupBy(documents, formatNameOf);
    this.#named = named.length > 0;
  }

  takes(path: string): boolean {
    return this.#roots.includes(path) ||
      (this.#formats.has(formatNameOf(path)) &&
        (this.#named ||
          this.#roots.some((root) =>
            root === "." || path.startsWith(`${root}/`)
          )));
  }

  /** `left` says why each file that cannot be checked is left out. */
  config(left: ReadonlyMap<string, string>): Config {
    const names = [...this.#formats.keys()].sort();
    const counts = names.map((name) =>
      `${this.#formats.get(name)?.length} ${name}`
    );
    const exclude = [...left].filter(([path]) => this.takes(path))
      .map(([path, why]) => new Noted(literalGlob(path), why));
    return {
      files: new Noted(
        this.#named ? this.#roots : this.#roots.map(literalGlob),
        `examples in ${plural(this.documents.length, "file")}`,
      ),
      ...names.some((name) => name !== "markdown") &&
        { formats: new Noted(names, counts.join(", ")) },
      ...exclude.length > 0 && { exclude },
    };
  }
}

/** A document's error, as a comment. */
export function reasonIn(path: string, error: string): string {
  const [reason] = error.replace(`${path}:`, "").replace(/^(?=\d)/, "line ")
    .split("\n");
  return reason.trim().slice(0, 160);
}
