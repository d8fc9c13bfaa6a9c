import { simplifyCall } from "./calls.ts";
import { readScalar, readString, TextCursor } from "./scalars.ts";
import type { Collection, CollectionMember, Literal, Scalar } from "./tree.ts";
import { ANY_SYNTAX, isGap, type LiteralSyntax } from "./tree.ts";

/** The most brackets that may be open at once. */
export const MAX_DEPTH = 200;

export type ParseRefusal = "not-literals" | "too-deep";

class Refused extends Error {
  constructor(readonly refusal: ParseRefusal = "not-literals") {
    super(refusal);
  }
}

const GAP = /(?:\.\.\.|…)(?: (\d+) more items?)?/y;
const BARE_KEY = /(?:([\p{IDS}_$][\p{IDC}$]*)|\[(\w+)\])(?=\s*(?::|→))/uy;
/** What opens `Map(1) {`, `Point {`, `Bag(1) [Set] {`, `[Function: f] {` or a browser's `(2) [`. */
const HEAD =
  /(<ref \*\d+> )?(\p{Lu}[\p{IDC}$]*|\[(?:class |\p{Lu})[^\]\n]*\](?= [{[]))? ?(?:\((\d+)\) ?)?(\[\p{Lu}[\w .]*\] (?=[{[]))?(?=[{[])/uy;
/** Node's `[Function: f]` and its like, which are not lists. */
const LABEL =
  /\[(?!(?:NaN|Infinity|True|False|None)\])(class|\p{Lu}[\w$]*)(: [^\]\n]*|(?<=class) [^\]\n]*| \(anonymous\)| \*\d+|\/Setter)?\](?! [{[])/uy;
const NULL_PROTOTYPE = ": null prototype";
const CLOSERS: Record<string, string> = { "[": "]", "{": "}", "(": ")" };

class LiteralParser extends TextCursor {
  #depth = 0;

  constructor(text: string, syntax: LiteralSyntax, readonly isShown: boolean) {
    super(text, syntax);
  }

  whole(): Literal {
    const value = this.#value();
    if (this.isShown && this.syntax.ending) this.take(this.syntax.ending);
    this.#skip();
    if (this.at < this.text.length || /^(repr|holes)$/.test(value.type ?? "")) {
      throw new Refused();
    }
    return value;
  }

  /** Passes spaces and comments. What a command printed has no comments: all of it counts. */
  #skip(): void {
    const mayComment = this.isShown && this.#depth > 0;
    do this.take(/\s*/y); while (mayComment && this.take(this.syntax.comment));
  }

  #value(): Literal {
    this.#skip();
    const start = this.at;
    const gap = this.take(GAP);
    if (gap) return this.#omission(start, undefined, gap[1]);
    const value = this.#string() ??
      (this.syntax.hasObjectForms ? this.#inspected() : undefined) ??
      readScalar(this) ?? this.#call();
    if (value) return value;
    if (!(this.text[start] in CLOSERS)) throw new Refused();
    return this.#unnamed();
  }

  #omission(start: number, type?: string, count?: string): Literal {
    const size = count === undefined ? undefined : Number(count);
    return { kind: "omission", type, size, start, end: this.at };
  }

  /** Joins the pieces of a long string: with `+` in node, and line by line within Python's brackets. */
  #string(): Scalar | undefined {
    const first = readString(this);
    if (!first) return undefined;
    let { text, end } = first;
    for (;;) {
      this.#skip();
      // On one line they may be two members, as in numpy's `['a' 'b']`.
      const isJoined = this.take(/\+\s*/y) ||
        (this.syntax.hasReprs && this.#depth > 0 &&
          this.text.slice(end, this.at).includes("\n"));
      const next = isJoined ? readString(this) : undefined;
      if (next?.type !== first.type) break;
      [text, end] = [text + next.text, next.end];
    }
    this.at = end;
    const more = this.take(/\.\.\. (\d+) more characters?/y);
    const scalar = this.scalar(first.start, first.type, text);
    return more ? { ...scalar, unseen: Number(more[1]) } : scalar;
  }

  /** The forms of node's inspector and of a browser's console. */
  #inspected(): Literal | undefined {
    const start = this.at;
    const [label, type, detail] = this.take(LABEL) ?? [];
    if (label) {
      return detail && detail !== NULL_PROTOTYPE
        ? this.scalar(start, type, label)
        : this.#omission(start, type);
    }
    const [head, ref = "", name, size, tag = ""] = this.take(HEAD) ?? [];
    if (!head) {
      const stub = this.take(/(Array|Map|Set)\((\d+)\)/y);
      if (stub) return this.#omission(start, stub[1], stub[2]);
      return this.take(/ƒ/y) && this.#omission(start, "Function");
    }
    const group = this.#group(start, "");
    const isList = group.order === "unkeyed";
    const bare = name?.replace(`[Object${NULL_PROTOTYPE}]`, "Object") ??
      (isList ? "Array" : "Object");
    // Only some versions of node give the tag of a subclass.
    const kept = size && /^\[(Map|Set)\] $/.test(tag) ? "" : tag;
    const isSequence = /^URLSearchParams| (Iterator|Entries)\]$/.test(bare);
    return {
      ...group,
      type: ref + bare + kept,
      order: isSequence ? "all" : bare === "Set" ? "none" : group.order,
      size: size === undefined ? undefined : Number(size),
    };
  }

  #call(): Literal | undefined {
    const start = this.at;
    const truth = this.take(/(?:np|numpy)\.(True|False)_/y);
    if (truth) {
      return { ...this.scalar(start, "word", truth[1]), dtype: "bool" };
    }
    const name = this.take(/(?:new +)?([A-Za-z_][\w$.]*)(?=\()/y)?.[1];
    if (!name) return undefined;
    // Where no value is printed as a call, only a constructor's spells one.
    if (!this.syntax.hasReprs && !/^[A-Z]/.test(name)) throw new Refused();
    return simplifyCall(name, this.#group(start, `${name}()`));
  }

  #unnamed(): Literal {
    const bracket = this.text[this.at];
    const group = this.#group(this.at, bracket === "[" ? "Array" : "Object");
    const { members, start, end } = group;
    if (bracket === "[") return group;
    const [first] = members;
    const named = members.filter((member) => !isGap(member));
    const keys = named.flatMap(({ key }) => key ?? []);
    if (bracket === "{" && keys.length === named.length) {
      const names = keys.flatMap((key) =>
        key.kind === "scalar" && key.type === "string" ? [key.value] : []
      );
      // Which of two equal keys counts depends on who reads them.
      if (new Set(names).size < names.length) throw new Refused();
      return group;
    }
    if (keys.length > 0) throw new Refused();
    const isOne = members.length === 1 && named.length === 1 && !first.comma;
    if (bracket === "(" && isOne) return { ...first.value, start, end };
    if (!this.syntax.hasReprs) throw new Refused();
    return { ...group, type: bracket === "(" ? "tuple" : "set" };
  }

  #group(start: number, type: string): Collection {
    if (++this.#depth > MAX_DEPTH) throw new Refused("too-deep");
    const isNamed = start < this.at;
    const bracket = this.text[this.at++];
    const from = this.at;
    const members = this.#members(bracket, isNamed);
    this.#depth--;
    const inside = { start: from, end: this.at++ };
    const order = bracket === "{" ? "none" : "unkeyed";
    return { kind: "group", type, members, order, inside, start, end: this.at };
  }

  #members(bracket: string, isNamed: boolean): CollectionMember[] {
    const members: CollectionMember[] = [];
    for (this.#skip(); this.text[this.at] !== CLOSERS[bracket]; this.#skip()) {
      const member = this.#member(bracket, isNamed);
      const last = members.at(-1);
      // A comma may be left out beside a gap, but `12...` may also be a number that was cut.
      const isApart = !last || last.comma || isGap(last) ||
        (isGap(member) && !/\d/.test(this.text[member.start - 1]));
      if (!isApart) throw new Refused();
      this.#skip();
      const comma = this.take(/,/y)?.index;
      const { key, value, start, end } = member;
      // Spelt out, since a spread takes more memory in a large value.
      members.push({ key, value, start, end, comma });
    }
    // A list that has grown keeps spare room, and its copy has none.
    return [...members];
  }

  #member(bracket: string, isNamed: boolean): CollectionMember {
    const start = this.at;
    const member = (value: Literal, key?: Literal) => (
      { key, value, start, end: value.end }
    );
    if (
      bracket === "[" && this.text[start] === "," && this.isShown &&
      this.syntax.hasObjectForms
    ) {
      // Node shows `[, , 1]` with one run of two holes. The last comma ends the run.
      const run = this.take(/(,\s*(?=,))*/y)?.[0] ?? "";
      return member(this.scalar(start, "holes", `${run.split(",").length}`));
    }
    const keyword = bracket === "(" && this.take(/\w+(?=\s*=)/y);
    if (keyword) {
      const key = this.scalar(start, "string", keyword[0]);
      this.take(/\s*=\s*/y);
      // As in `dtype=int32`.
      const name = this.take(/[A-Za-z_][\w.]*(?<!_)(?=\s*[,)])/y);
      const word = name && this.scalar(name.index, "word", name[0]);
      return member(word ?? this.#value(), key);
    }
    const first = this.#bareKey() ?? this.#value();
    this.#skip();
    const arrow = isNamed && bracket === "{" && this.take(/=>|→/y);
    if (!arrow && (bracket === "(" || !this.take(/:/y))) return member(first);
    return member(this.#value(), arrow ? first : this.#propertyKey(first));
  }

  #bareKey(): Scalar | undefined {
    const start = this.at;
    const { hasObjectForms, hasReprs } = this.syntax;
    const [, name, hidden] = hasObjectForms && this.take(BARE_KEY) || [];
    const text = name ?? hidden;
    const isWord = hasReprs && /^(True|False|None)$/.test(text);
    return text
      ? this.scalar(start, isWord ? "word" : "string", text)
      : undefined;
  }

  /** `[Symbol(a)]` is the key `Symbol(a)`, and in JavaScript `1` is the key `'1'`. */
  #propertyKey(key: Literal): Literal {
    const { start, end } = key;
    if (
      key.type === "Array" && key.kind === "group" && key.members.length === 1
    ) {
      return { ...key.members[0].value, start, end };
    }
    if (key.kind !== "scalar" || key.type !== "number") return key;
    if (this.syntax.hasReprs) return key;
    const text = String(Number(key.text));
    return { ...key, type: "string", text, value: text };
  }
}

/** The diagnosis of a failure compares the same two texts a dozen times. */
const lastParsed = new Map<
  string,
  { text: string; syntax: LiteralSyntax; value: Literal | ParseRefusal }
>();

/** Parses text that is wholly one literal. Nothing is evaluated. */
export function parseLiteral(
  text: string,
  syntax = ANY_SYNTAX,
  side: "shown" | "real" = "shown",
): Literal | ParseRefusal {
  const last = lastParsed.get(side);
  if (last?.text === text && last.syntax === syntax) return last.value;
  let value: Literal | ParseRefusal;
  try {
    value = new LiteralParser(text, syntax, side === "shown").whole();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    value = error.refusal;
  }
  lastParsed.set(side, { text, syntax, value });
  return value;
}

/** Whether a plain comment is a literal, and cannot be prose or code, as `O(1)`, `Returns [1]` and `(1)` can. */
export function isLiteral(text: string, syntax?: LiteralSyntax): boolean {
  const value = parseLiteral(text, syntax);
  if (typeof value === "string") return value === "too-deep";
  if (value.kind === "omission") return false;
  if (value.kind === "scalar") {
    return value.type === "complex" ||
      !/^\s*(\(|\[(?!\w*Function|class))/.test(text);
  }
  return value.size !== undefined ||
    /^(\w*Array|Object|Map|Set|Promise|tuple|set|frozenset)$/.test(value.type);
}
