import type {
  Collection,
  CollectionMember,
  Literal,
  Range,
  Scalar,
} from "./tree.ts";
import { valuesIn } from "./tree.ts";

const NAME = /^(?!(?:True|False|None)$)[A-Za-z_$][\w$]*$/;

export function slice(text: string, { start, end }: Range): string {
  return text.slice(start, end);
}

/** The indentation of the last line, if there are several. */
export function indentIn(space: string): string | undefined {
  return /\n([ \t]*).*$/.exec(space)?.[1];
}

/** Uses only the escapes that JSON, Python and JavaScript share. */
function quoted(text: string, quote: string): string {
  const body = JSON.stringify(text).slice(1, -1).replace(
    /\\.|['`\x7f-\xa0\u2028\u2029]|\$(?=\{)/g,
    (found) => {
      const char = found === '\\"' ? '"' : found;
      if (char === quote || (char === "$" && quote === "`")) return `\\${char}`;
      if (char < "\x7f") return char;
      return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
    },
  );
  return quote + body + quote;
}

/** Writes parts of the real value as the page's author would. Where the page gives no example, they stay as printed. */
export class Writer {
  readonly newline: string;
  /** What follows a comma within a line. */
  readonly space: string;
  #step: string;
  #quote?: string;
  #entry?: CollectionMember;
  /** The text whose brackets new ones follow: the page's, if it has any. */
  #layout: string;

  constructor(readonly shown: string, readonly real: string, tree: Literal) {
    const values = valuesIn(tree);
    const groups = values.flatMap((value) =>
      value.kind === "group" && value.members.length > 0 ? [value] : []
    );
    const members = groups.flatMap((group) => group.members);
    this.newline = shown.includes("\r\n") ? "\r\n" : "\n";
    const after = members.map(({ comma }) => comma ? shown[comma + 1] : "");
    this.space = /[^\s\])}]/.test(after.join("")) && !after.includes(" ")
      ? ""
      : " ";
    const [outer = "", inner = ""] = [/\n([ \t]*).*\s*$/, /\n([ \t]*)/]
      .map((pattern) => pattern.exec(shown.trimEnd())?.[1]);
    this.#step = inner.slice(outer.length) || "  ";
    this.#quote = [...values, ...members.map(({ key }) => key)]
      .map((value) => this.#quoteOf(value)).find(Boolean);
    this.#entry = groups.filter(({ type }) => type === "Object")
      .flatMap((group) => group.members)
      .find(({ key }) => key?.kind === "scalar" && NAME.test(key.text));
    this.#layout = members.length > 0 ? shown : real;
  }

  /** Writes a value in the place of `old`. With an `indent`, it may take several lines. */
  value(value: Literal, indent?: string, old?: Literal): string {
    if (value.kind === "group") return this.#group(value, indent);
    return value.kind === "scalar" && !value.unseen
      ? this.#scalar(value, old)
      : slice(this.real, value);
  }

  /** Writes a member of `group`, like `sibling` on the page if it has a key too. */
  member(
    member: CollectionMember,
    group: Collection,
    indent?: string,
    sibling?: CollectionMember,
  ) {
    const { key, value } = member;
    const written = this.value(value, indent);
    if (!key) return written;
    const like = sibling ?? (group.type === "Object" ? this.#entry : undefined);
    const [text, model] = like ? [this.shown, like] : [this.real, member];
    const { start, end } = model.key as Literal;
    const between = text.slice(end, model.value.start);
    return text.slice(model.start, start) + this.key(key, group, like?.key) +
      (/[\n#/]/.test(between) ? `${/=>|[:=,→]/.exec(between)} ` : between) +
      written + text.slice(model.value.end, model.end);
  }

  /** Writes a key of `group`, bare or quoted like the page's key `like`. */
  key(key: Literal, group: Collection, like?: Literal): string {
    const printed = slice(this.real, key);
    // These are the keywords of a call, and keys such as `[Symbol(a)]`.
    if (group.order === "unkeyed" || printed[0] === "[") return printed;
    if (key.kind !== "scalar" || key.type !== "string") return this.value(key);
    const isBare = like
      ? like.type === "string" && /^[\w$]+$/.test(slice(this.shown, like))
      : NAME.test(printed);
    if (isBare && NAME.test(key.text)) return key.text;
    const written = this.#scalar(key, like);
    return written[0] === "`" ? quoted(key.text, "'") : written;
  }

  #quoteOf(value?: Literal): string | undefined {
    if (value?.type !== "string") return undefined;
    return /^\(?\w?(['"`])/.exec(slice(this.shown, value))?.[1];
  }

  #scalar(scalar: Scalar, old?: Literal): string {
    const printed = slice(this.real, scalar);
    if (old?.kind === "scalar" && old.dtype && scalar.dtype) return printed;
    const own = /^\(?(['"`])/.exec(printed)?.[1];
    const quote = this.#quoteOf(old) ?? this.#quote ?? own ?? "'";
    if (scalar.type === "string") {
      const isAlike = printed[0] === quote && !printed.includes("\n");
      return isAlike ? printed : quoted(scalar.text, quote);
    }
    if (scalar.type === "Date" && old?.type === "Date") {
      const mark = /^new Date\((['"]?)/.exec(slice(this.shown, old));
      if (mark) return `new Date(${quoted(scalar.text, mark[1] || quote)})`;
    }
    return scalar.dtype && scalar.type !== "bytes" ? scalar.text : printed;
  }

  #group(group: Collection, indent?: string): string {
    const { members, inside, start, end, type } = group;
    const bracket = this.real[inside.start - 1];
    const isPlain = type === "Array" || type === "Object";
    const head = isPlain ? bracket : this.real.slice(start, inside.start);
    const tail = this.real.slice(inside.end, isPlain ? inside.end + 1 : end);
    if (members.length === 0) return head + tail;
    // A list of scalars takes one line, unless it was printed on several.
    const isTall = indent !== undefined && /[[{(]\r?\n/.test(this.#layout) &&
      (slice(this.real, inside).includes("\n") ||
        members.some(({ key, value }) => key || value.kind === "group"));
    const inner = isTall ? indent + this.#step : undefined;
    const parts = members.map((member) => this.member(member, group, inner));
    const comma = type === "tuple" && members.length === 1 ? "," : "";
    const pad = this.#layout.includes(`${bracket} `) ? " " : "";
    const [first, between, last] = isTall
      ? [inner, inner, indent].map((each) => this.newline + each)
      : [pad, this.space, pad];
    return head + first + parts.join(`,${between}`) + comma + last + tail;
  }
}
