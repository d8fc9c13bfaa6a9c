import type { LiteralSyntax, Scalar } from "./tree.ts";

/** A place in a text, which moves on as it is read. */
export class TextCursor {
  at = 0;
  constructor(readonly text: string, readonly syntax: LiteralSyntax) {}

  /** Passes what a sticky pattern matches here. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text) ?? undefined;
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** The scalar that ends here. */
  scalar(start: number, type: string, text: string, value = text): Scalar {
    return { kind: "scalar", type, text, value, start, end: this.at };
  }
}

const ESCAPE =
  /\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|u\{(?:10|[\da-fA-F])?[\da-fA-F]{1,4}\})|([0-7]{1,3})|([^]))/g;
const ESCAPED: Record<string, string> = {
  ...{ b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" },
  ...{ "\\": "\\", "'": "'", '"': '"' },
};

function unescape(body: string, isBytes: boolean, syntax: LiteralSyntax) {
  return body.replace(
    ESCAPE,
    (all, hex?: string, octal?: string, char = "") => {
      if (octal) return String.fromCharCode(parseInt(octal, 8));
      if (!syntax.hasReprs && hex?.[0] === "U") return hex;
      if (hex && (!isBytes || hex[0] === "x")) {
        return String.fromCodePoint(parseInt(hex.replace(/^.\{?/, ""), 16));
      }
      if (char in ESCAPED) return ESCAPED[char];
      if (!syntax.hasReprs || (syntax.hasObjectForms && char === "/")) {
        return char;
      }
      return char === "a" ? "\x07" : all;
    },
  );
}

/** Reads one quoted piece of a string. */
export function readString(cursor: TextCursor): Scalar | undefined {
  const { text, at: start, syntax } = cursor;
  const opening = cursor.take(
    syntax.hasReprs ? /(u|br?|rb?|)('''|"""|['"`])/iy : /()(['"`])/y,
  );
  if (!opening) return undefined;
  const [prefix, quote] = [opening[1].toLowerCase(), opening[2]];
  const stop = quote === "`" ? "${" : quote.length === 1 && "\n";
  let end = cursor.at;
  for (; !text.startsWith(quote, end); end++) {
    if (end >= text.length || (stop && text.startsWith(stop, end))) {
      cursor.at = start;
      return undefined;
    }
    if (text[end] === "\\") end += text[end + 1] === "\r" ? 2 : 1;
  }
  const body = text.slice(cursor.at, end).replaceAll("\r\n", "\n");
  const isBytes = prefix.includes("b");
  cursor.at = end + quote.length;
  return cursor.scalar(
    start,
    isBytes ? "bytes" : "string",
    prefix.includes("r") ? body : unescape(body, isBytes, syntax),
  );
}

const DECIMAL = String
  .raw`(?:(?:0|[1-9][\d_]*)(?:\.(?!\.)[\d_]*)?|\.\d[\d_]*)(?:e[-+]?\d+)?`;
const COMPLEX = RegExp(`([-+]?${DECIMAL}(?=[-+]))?([-+]?${DECIMAL})j`, "iy");
const NUMBER = RegExp(
  `([-+]?)(0x[\\da-f][\\da-f_]*|0o[0-7][0-7_]*|0b[01][01_]*|${DECIMAL})(n?)`,
  "iy",
);

/** The significant digits and their exponent, so that nothing is rounded. */
function exactly(decimal: string): string {
  const [mantissa, exponent = "0"] = decimal.split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  const kept = digits.replace(/(?<!0)0+$/, "");
  const shift = digits.length - kept.length - fraction.length;
  return kept ? `${kept}e${Number(exponent) + shift}` : "0";
}

function numberValue(written: string, doubles: LiteralSyntax["doubles"]) {
  const plain = written.replaceAll("_", "").toLowerCase();
  const digits = /^0[xob]/.test(plain) ? String(BigInt(plain)) : plain;
  const isInteger = !/[.e]/.test(digits);
  if (isInteger && doubles !== "all") return digits;
  const double = Number(digits);
  // No double is 9007199254740993, so a page that shows it is wrong.
  const isDouble = doubles && Number.isFinite(double) &&
    (!isInteger || BigInt(double) === BigInt(digits));
  return `float ${exactly(isDouble ? String(double) : digits)}`;
}

function readNumber(cursor: TextCursor): Scalar | undefined {
  const start = cursor.at;
  const cut = cursor.take(/-?\d+\.\d+\.\.\.(?:e[-+]\d+)?/y);
  if (cut) return cursor.scalar(start, "number", cut[0]);
  const complex = cursor.take(COMPLEX);
  if (complex) {
    const parts = [complex[1] ?? "0", complex[2]]
      .map((part) => Number(part.replaceAll("_", "")))
      .map((part) => Object.is(part, -0) ? "-0" : part);
    return cursor.scalar(start, "complex", complex[0], parts.join());
  }
  const [text, sign, digits, suffix] = cursor.take(NUMBER) ?? [];
  if (!text) return undefined;
  // The suffix marks a BigInt, which is no double.
  const value =
    numberValue(digits, suffix ? undefined : cursor.syntax.doubles) + suffix;
  return cursor.scalar(start, "number", text, sign.replace("+", "") + value);
}

/** Reads a repr such as `<function <lambda> at 0x7f3a>`, whose address does not count. */
function readAngled(cursor: TextCursor): Scalar | undefined {
  const start = cursor.at;
  if (!cursor.take(/</y)) return undefined;
  for (let depth = 1; depth > 0;) {
    const bracket = cursor.take(/[^<>\n]*([<>])/y)?.[1];
    if (!bracket) return void (cursor.at = start);
    depth += bracket === "<" ? 1 : -1;
  }
  const text = cursor.text.slice(start, cursor.at);
  const value = text.replace(/ at 0x[\da-f]+\b/gi, " at 0x");
  return cursor.scalar(start, "repr", text, value);
}

type Trait = "hasReprs" | "hasObjectForms";

/** Scalars that one pattern reads. What it captures is the value. */
const FORMS: readonly (readonly [type: string, RegExp, needs?: Trait])[] = [
  ["word", /(true|false|null|undefined|NaN|-?Infinity|Invalid Date)\b/y],
  ["word", /(True|False|None|nan|-?inf)\b/y, "hasReprs"],
  ["Date", /((?:\d{4}|[-+]\d{6})-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)/y],
  ["holes", /<(\d+) empty (?:item|slot)s?>/y],
  ["holes", /empty(?: [×x] (\d+)|(?=\s*[,\]]))/y, "hasObjectForms"],
  [
    "Symbol",
    /Symbol\((?:'([^'\\]*)'|"([^"\\]*)"|([^()\n]*))\)/y,
    "hasObjectForms",
  ],
  ["Buffer", /<Buffer ?([\da-f .]*?)(?: \.\.\. (?<more>\d+) more bytes?)?>/y],
  [
    "RegExp",
    /(\/(?![*/])(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,999}\]){1,9999}\/)([dgimsuvy]*)/y,
    "hasObjectForms",
  ],
];

/** Reads any scalar but a string. */
export function readScalar(cursor: TextCursor): Scalar | undefined {
  const { at: start, syntax } = cursor;
  for (const [type, pattern, needs] of FORMS) {
    const found = (!needs || syntax[needs]) && cursor.take(pattern);
    if (!found) continue;
    const text = type === "RegExp"
      ? found[1] + [...found[2]].sort().join("")
      : found[1] ?? found[2] ?? found[3] ?? "1";
    const more = found.groups?.more;
    const scalar = cursor.scalar(start, type, text);
    return more ? { ...scalar, unseen: Number(more) * " ff".length } : scalar;
  }
  return readNumber(cursor) ?? readAngled(cursor);
}
