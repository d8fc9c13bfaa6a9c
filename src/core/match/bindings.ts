import type { Capture, Value } from "./kinds.ts";

type Side = "shown" | "real";

/** An id that is safe to put into a command: it holds nothing that a shell, Python or SQL would read as syntax. */
const PLAIN_VALUE = /^[\w.:/][\w.:/-]*$/;
const SHORTEST_HASH = 7;

function isHash(text: string): boolean {
  return /^[\da-f]{7,64}$/i.test(text);
}

/** The key under which a value is indexed. A short hash and its long form share theirs. */
function keyOf(side: Side, text: string): string {
  return side + (isHash(text) ? text.slice(0, SHORTEST_HASH) : text);
}

function isSame({ kind }: Capture, a: string, b: string): boolean {
  return a === b ||
    kind.name === "hash" && (a.startsWith(b) || b.startsWith(a));
}

function liesBelow(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

function entryOf<Key, Entry>(map: Map<Key, Entry>, key: Key, empty: Entry) {
  if (!map.has(key)) map.set(key, empty);
  return map.get(key) ?? empty;
}

/** The real values that a page's ids and folders have captured so far. */
export class Bindings {
  /** The bindings that were made here, rather than in the parent. */
  readonly captures: Capture[] = [];
  readonly #parent: Bindings | undefined;
  /** By key, then by length, then by text: ids that count up share their key. */
  readonly #index = new Map<string, Map<number, Map<string, Capture[]>>>();
  #longestId = 0;

  /** With a parent, this is a trial: it heeds the parent's bindings, and leaves them as they are. */
  constructor(parent?: Bindings) {
    this.#parent = parent;
  }

  #find(side: Side, text: string): Capture[] {
    const own = [...this.#index.get(keyOf(side, text)) ?? []]
      .flatMap(([length, byText]) =>
        length > text.length
          ? [...byText.values()].flat()
          : byText.get(text.slice(0, length)) ?? []
      ).filter((known) => isSame(known, known[side], text));
    return this.#parent ? this.#parent.#find(side, text).concat(own) : own;
  }

  isBound({ kind, text }: Value): boolean {
    return kind.isId === true && this.#find("shown", text).length > 0;
  }

  /** One id meets one value, and one value one id. A folder may have several names, but none inside another. */
  allows({ kind, shown, real }: Capture): boolean {
    if (kind.name === "path") {
      return !this.#find("real", real).some((known) =>
        liesBelow(shown, known.shown) || liesBelow(known.shown, shown)
      );
    }
    if (!kind.isId) return true;
    const related = [
      ...this.#find("shown", shown),
      ...this.#find("real", real),
    ];
    return related.filter(({ kind }) => kind.isId).every((known) =>
      isSame(known, known.shown, shown) === isSame(known, known.real, real)
    );
  }

  /** Binds an id or a folder to its real value. Returns false, and does nothing, if an earlier binding forbids that. */
  bind(capture: Capture): boolean {
    const { kind, shown, real } = capture;
    if (!this.allows(capture)) return false;
    const isNew = (kind.isId || kind.name === "path") &&
      !this.#find("shown", shown).some((known) =>
        known.shown === shown && known.real === real
      );
    if (!isNew) return true;
    this.captures.push(capture);
    if (kind.isId) this.#longestId = Math.max(this.#longestId, shown.length);
    for (const side of ["shown", "real"] as const) {
      const text = capture[side];
      const byLength = entryOf(this.#index, keyOf(side, text), new Map());
      const byText = entryOf(byLength, text.length, new Map());
      entryOf<string, Capture[]>(byText, text, []).push(capture);
    }
    return true;
  }

  /** How the page writes a real id or folder, if it has done so. */
  spelling(real: string): string | undefined {
    const all = this.#find("real", real);
    const exact = all.find((known) => known.real === real);
    const known = all.sort((a, b) => b.shown.length - a.shown.length)[0];
    if (exact || !known) return exact?.shown;
    return known.shown.slice(0, real.length) + real.slice(known.shown.length);
  }

  #realOf(id: string): string | undefined {
    const all = this.#find("shown", id).filter(({ kind }) => kind.isId);
    const [longest] = all.toSorted((a, b) => b.real.length - a.real.length);
    const real = all.find(({ shown }) => shown === id)?.real ??
      longest?.real.slice(0, id.length);
    return real !== undefined && PLAIN_VALUE.test(real) ? real : undefined;
  }

  /** The command, with the real value in place of each id that stands in it as a whole word. */
  substitute(command: string): string {
    if (this.#longestId === 0) return command;
    const tokens: string[] = command.match(/\w+|\W/g) ?? [];
    for (let first = 0; first < tokens.length; first++) {
      let found: { real: string; last: number } | undefined;
      for (
        let last = first, id = "";
        last < tokens.length && id.length < this.#longestId;
        last++
      ) {
        const real = this.#realOf(id += tokens[last]);
        if (real !== undefined) found = { real, last };
      }
      if (found) tokens.fill("", first, found.last + 1)[first] = found.real;
      first = found?.last ?? first;
    }
    return tokens.join("");
  }
}
