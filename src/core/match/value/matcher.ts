import { matchInOrder } from "../ordered.ts";
import { pairInAnyOrder } from "../unordered.ts";
import { lineTest, literal, type Pattern } from "../wildcards.ts";
import type { Collection, CollectionMember, Literal, Scalar } from "./tree.ts";
import { byOrder, countOf, isGap, sizeOf } from "./tree.ts";

export type Pair<Part> = readonly [shown: Part, real: Part];

/** Marks a word that fits more than itself, as it does in the shape of any pattern. */
const LOOSE = "\0";
/** Stands for the end of a string that node left out, so that only a wildcard fits it. */
const UNSEEN = "\uffff";

/** Whether the page's type is right. A page that leaves members out may leave out `<ref *1>` too. */
export function hasType(shown: Literal, real: Literal): boolean {
  if (shown.type === real.type) return true;
  const members = shown.kind === "group" ? shown.members : [];
  const isOpen = shown.kind === "omission" || members.some(isGap);
  const type = real.type?.replace(/^<ref \*\d+> /, "");
  if (!isOpen || shown.type === type) return isOpen;
  // `{...}` may be a set, and `[...]` whatever node has cut to `[Object]`.
  const mayStandIn = type === "set"
    ? "Object"
    : real.kind === "omission" && "Array";
  return shown.type === mayStandIn && members.length > 0 &&
    members.every(isGap);
}

/** A numpy scalar equals its plain value, but not a numpy scalar of another type. */
function hasOtherDtype([shown, real]: Pair<Scalar>): boolean {
  return !!shown.dtype && !!real.dtype && shown.dtype !== real.dtype;
}

/** Most scalars are a short word already, and so take no room in the tables. */
function isOwnWord({ type, value, unseen }: Scalar): boolean {
  return !unseen && (type === "string" || type === "number") &&
    /^\w{1,20}$/.test(value);
}

/**
 * Compares the parts of one shown value with those of one real value.
 *
 * Equal values get the same short word, so most are compared in one step. A member becomes a line of
 * such words, which lets lists and sets use the same matching as the lines of an output.
 */
export class Matcher {
  #numbers = new Map<string, number>();
  #lines = new Map<Collection, string>();
  #patterns = new Map<Scalar, Pattern>();
  /** A search may try one pair several times in a row, which would multiply with the depth. */
  #last = new Map<Literal, readonly [real: Literal, fits: boolean]>();
  /** Whether the page shows a numpy scalar, whose word leaves its type out. */
  #hasDtype = false;

  constructor(readonly patternOf: (text: string) => Pattern) {}

  #fits(shown: Literal, real: Literal): boolean {
    const word = this.#word(shown, true);
    if (!word.includes(LOOSE)) return word === this.#word(real, false);
    const last = this.#last.get(shown);
    if (last?.[0] === real) return last[1];
    const fits = this.#fitsLoosely(shown, real);
    this.#last.set(shown, [real, fits]);
    return fits;
  }

  /** If the page's value is right, the scalars that meet in the two and may hold an id. */
  match(shown: Literal, real: Literal): Pair<Scalar>[] | undefined {
    if (!this.#fits(shown, real)) return undefined;
    const pairs = this.#scalarPairs(shown, real);
    return pairs.some(hasOtherDtype) ? undefined : pairs;
  }

  #scalarPairs(shown: Literal, real: Literal, found: Pair<Scalar>[] = []) {
    const isPlain = !this.#hasDtype && !this.#word(shown, true).includes(LOOSE);
    if (isPlain) return found;
    if (shown.kind === "scalar" && real.kind === "scalar") {
      found.push([shown, real]);
    } else if (shown.kind === "group" && real.kind === "group") {
      for (const [a, b] of this.#memberPairs(shown, real) ?? []) {
        if (a.key && b.key) this.#scalarPairs(a.key, b.key, found);
        this.#scalarPairs(a.value, b.value, found);
      }
    }
    return found;
  }

  /** The shown members as patterns, and the real ones as the lines that they are tried on. */
  asLines(
    shown: readonly CollectionMember[],
    real: readonly CollectionMember[],
  ): [Pattern[], string[]] {
    const lines = real.map((member) => this.#memberLine(member, false));
    const byLine = new Map(lines.map((line, at) => [line, real[at]]));
    const patterns = shown.map((member): Pattern => {
      const text = this.#memberLine(member, true);
      if (isGap(member)) return { text, kind: "gap", fits: () => false };
      if (!text.includes(LOOSE)) return literal(text);
      const fits = (line: string) => {
        const { key, value } = byLine.get(line) as CollectionMember;
        const hasKey = member.key && key
          ? this.#fits(member.key, key)
          : member.key === key;
        return hasKey && this.#fits(member.value, value);
      };
      return { text, kind: "loose", fits };
    });
    return [patterns, lines];
  }

  #fitsLoosely(shown: Literal, real: Literal): boolean {
    if (shown.kind === "omission" && !shown.type) return true;
    if (!hasType(shown, real)) return false;
    if (shown.kind === "scalar") {
      return real.kind === "scalar" && this.#fitsScalar(shown, real);
    }
    if (real.kind === "scalar") return shown.kind === "omission";
    const size = real.kind === "group" ? sizeOf(real) : real.size;
    if (shown.size !== undefined && shown.size !== size) return false;
    if (shown.kind === "omission") {
      return shown.size === size || real.kind === "omission" ||
        real.members.length > 0;
    }
    const isCounted = ({ value }: CollectionMember) =>
      value.kind === "omission" && !value.type && value.size !== undefined;
    if (shown.members.some(isCounted) && countOf(shown) !== size) return false;
    return real.kind === "group"
      ? this.#memberPairs(shown, real) !== undefined
      : shown.members.every(isGap);
  }

  #fitsScalar(shown: Scalar, real: Scalar): boolean {
    if (shown.unseen) {
      return real.value.startsWith(shown.value) &&
        shown.value.length + shown.unseen ===
          real.value.length + (real.unseen ?? 0);
    }
    if (!real.unseen && shown.value === real.value) return true;
    const { kind, text, fits } = this.#pattern(shown);
    const test = kind === "gap" ? lineTest(text) : fits;
    return test(real.unseen ? real.text + UNSEEN : real.text);
  }

  #memberPairs(
    shown: Collection,
    real: Collection,
  ): Pair<CollectionMember>[] | undefined {
    const [items, entries] = byOrder(shown);
    const [realItems, realEntries] = byOrder(real);
    if (!items.some(isGap) && entries.length !== realEntries.length) return;
    const itemAt = matchInOrder(...this.asLines(items, realItems));
    if (!itemAt) return;
    const pairs = pairsOf(items, realItems, itemAt);
    if (entries.length === 0) return pairs;
    const entryAt = pairInAnyOrder(...this.asLines(entries, realEntries));
    const others = pairsOf(entries, realEntries, entryAt);
    return others.length === entries.length ? pairs.concat(others) : undefined;
  }

  #pattern(scalar: Scalar): Pattern {
    // Dots have a meaning of their own in a regular expression.
    const read = scalar.type === "RegExp" ? literal : this.patternOf;
    const pattern = this.#patterns.get(scalar) ?? read(scalar.text);
    if (pattern.kind !== "literal") this.#patterns.set(scalar, pattern);
    return pattern;
  }

  #intern(text: string, isLoose: boolean): string {
    if (!this.#numbers.has(text)) this.#numbers.set(text, this.#numbers.size);
    return (isLoose ? LOOSE : "") + this.#numbers.get(text);
  }

  #word(value: Literal, isShown: boolean): string {
    if (value.kind === "group") {
      const line = this.#groupLine(value, isShown);
      return this.#intern(line, line.includes(LOOSE));
    }
    if (value.kind === "omission") {
      return this.#intern(`omission ${value.type} ${value.size}`, isShown);
    }
    if (isShown && value.dtype) this.#hasDtype = true;
    const pattern = isShown ? this.#pattern(value) : undefined;
    const isLoose = pattern !== undefined && pattern.kind !== "literal";
    if (!isLoose && isOwnWord(value)) return `${value.type}_${value.value}`;
    const text = isLoose ? pattern.shape?.() ?? pattern.text : value.value;
    return this.#intern(
      `scalar ${value.type} ${value.unseen} ${text}`,
      isLoose || (isShown && !!value.unseen),
    );
  }

  #groupLine(group: Collection, isShown: boolean): string {
    let line = this.#lines.get(group);
    if (line !== undefined) return line;
    const wordOf = ({ key, value }: CollectionMember) =>
      `${key ? this.#word(key, isShown) : ""}:${this.#word(value, isShown)}`;
    const [items, entries] = byOrder(group).map((part) => part.map(wordOf));
    const members = [...items, "|", ...entries.sort()].join(" ");
    const isLoose = members.includes(LOOSE);
    const size = isLoose ? group.size : sizeOf(group);
    // The size comes last, so that a repair sees groups of another size as alike.
    line = `${members} ${this.#intern(`group ${group.type} ${size}`, isLoose)}`;
    this.#lines.set(group, line);
    return line;
  }

  #memberLine({ key, value }: CollectionMember, isShown: boolean): string {
    const line = value.kind === "group"
      ? this.#groupLine(value, isShown)
      : this.#word(value, isShown);
    return key ? `${this.#word(key, isShown)}= ${line}` : line;
  }
}

/** Pairs each shown part that has a place with the real part there. */
export function pairsOf<Part>(
  shown: readonly Part[],
  real: readonly Part[],
  places: readonly (number | undefined)[],
): Pair<Part>[] {
  return places.flatMap((at, row) =>
    at === undefined ? [] : [[shown[row], real[at]] as const]
  );
}
