import type { BlockOptions } from "../model/block_rule.ts";

/** An entry of the `varies` option. */
export type Varies = NonNullable<BlockOptions["varies"]>[number];

/** The real folders that a page's absolute paths stand for. */
export interface Folders {
  readonly work: string;
  readonly home?: string;
}

/** A sort of value that may differ between the page and the output. */
export interface Kind {
  readonly name: string;
  /** Finds values on the page. */
  readonly shown: RegExp;
  /** Finds values in the output. */
  readonly real: RegExp;
  readonly isId?: boolean;
  /** For a kind in which not just any value will do. */
  meet?(shown: string, real: string): Omit<Capture, "kind"> | undefined;
}

export interface Value {
  readonly kind: Kind;
  readonly text: string;
}

/** A value on the page, and the real one that it stands for. */
export interface Capture {
  readonly kind: Kind;
  readonly shown: string;
  readonly real: string;
  /** What follows on both sides alike, as the part of a path below its folder does. */
  readonly rest?: string;
}

const raw = String.raw;

const HASH = raw`(?<!\w|\d\.)[\da-f]{7,64}(?!\w)`;
const UUID =
  raw`(?<![\da-f])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![\da-f])`;

const WEEKDAY =
  "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:day|sday|nesday|rsday|urday)?,? +";
const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)";
const DAY = raw`(?:[12]\d|3[01]|0?[1-9])`;
const CLOCK =
  raw`(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?(?: ?[AP]M\b)?`;
/** Named one by one, or the GET of a log's line would pass for one. */
const ZONE_NAME =
  "UTC?|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJKH]ST|MSK|HKT|SGT|A[ECWK][SD]T|NZ[SD]T";
const ZONE =
  raw`(?:Z|[+-]\d\d(?::?\d\d)?| [+-]\d\d:?\d\d)?(?: (?:${ZONE_NAME})\b)?`;
const DATE = raw`(?<![a-zA-Z\d])(?:${
  [
    raw`\d{4}[-/](?:0[1-9]|1[0-2])[-/][0-3]\d(?:[T ]${CLOCK}${ZONE})?`,
    raw`\d{8}T\d{6}${ZONE}`,
    // date and git log
    raw`${WEEKDAY}(?:${MONTH} +${DAY}|${DAY} ${MONTH}) ${CLOCK}(?: [A-Z]{2,5}| [+-]\d{2,4})? \d{4}${ZONE}`,
    // RFC 2822, and ls -l for an old file
    raw`(?:${WEEKDAY})?(?:${DAY} ${MONTH}|${MONTH} +${DAY},?) +\d{4}(?: ${CLOCK}${ZONE})?`,
    raw`(?:${WEEKDAY})?(?:${MONTH} +${DAY}|${DAY} ${MONTH}) +${CLOCK}`,
    raw`(?<!\w[:.])${CLOCK}${ZONE}(?!:\w)`,
  ].join("|")
})(?![a-zA-Z\d])`;

const SPAN =
  raw`\d+(?:\.\d+)?(?: ?(?:(?:nano|micro|milli)?seconds?|m?secs?|min(?:ute)?s?|hours?|days?|[nuµμm]?s)|[mhd])`;
const DURATION = raw`(?<!\w|\d\.)${SPAN}(?: ?${SPAN}){0,5}(?!\w)`;

const FLOAT =
  raw`(?<![\w.])-?\d+(?:\.\d+(?:e[-+]?\d+)?|\.(?:e[-+]?\d+)?(?![\w.]))(?!\.?\d)`;
/** A small or large number may be printed with no point. */
const REAL_FLOAT = raw`${FLOAT}|(?<![\w.])-?\d+e[-+]?\d+`;

/** A full stop at the end belongs to the sentence. */
const PATH_TAIL = raw`(?:[^\s'"\x60,;:()<>[\]{}|]*[^\s'"\x60,;:()<>[\]{}|.])?`;
const PATH_START = raw`(?:(?<![\w/.~<])|(?<=file://))`;
/** Such as `/home/ada`, `/Users/ada`, `/root` and `/path/to/home`. */
const HOME_FOLDER = /\/(home|users?)\d*\/[^/]+$|\/(root|home|user)$/i;
/** Nobody keeps a project in these. */
const SYSTEM_FOLDER =
  /^\/(etc|dev|proc|sys|boot|(usr\/(local\/)?)?(s?bin|lib|etc))(\/|$)/;

function rounded(shown: string, real: string) {
  const [digits, exponent = "0"] = shown.split(".")[1].split(/e/i);
  const half = 10 ** (Number(exponent) - digits.length) / 2;
  const isClose = Math.abs(Number(real) - Number(shown)) <= half * (1 + 1e-9);
  return isClose ? { shown, real } : undefined;
}

function kindOf(name: string, shown: string, real = shown, flags = "g"): Kind {
  return { name, shown: RegExp(shown, flags), real: RegExp(real, flags) };
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The folders, the innermost first. */
export function foldersOf({ work, home }: Partial<Folders> = {}): string[] {
  return [work ?? "", home ?? ""].filter((folder) => folder.length > 1)
    .sort((a, b) => b.length - a.length);
}

/** Whether a page may call a real folder by this name. */
function mayName(name: string, folder: string, { work }: Partial<Folders>) {
  return folder === work ? !SYSTEM_FOLDER.test(name) : HOME_FOLDER.test(name);
}

function pathKind(known: Partial<Folders> = {}): Kind {
  const folders = foldersOf(known);
  const roots = folders.map(escapeRegExp).join("|") || "(?!)";
  return {
    ...kindOf(
      "path",
      raw`${PATH_START}/[\w.]${PATH_TAIL}`,
      raw`${PATH_START}(?:${roots})(?![\w-]|\.\w)${PATH_TAIL}`,
    ),
    meet(shown, real) {
      for (const folder of folders.filter((each) => real.startsWith(each))) {
        const below = real.slice(folder.length);
        const isName = (name: string) =>
          name === folder || mayName(name, folder, known);
        if (below === "" && isName(shown)) return { shown, real };
        // The page's path may stop short, at a wildcard.
        for (let at = 0; (at = shown.indexOf("/", at + 1)) !== -1;) {
          const rest = shown.slice(at);
          if (!below.startsWith(rest) || !isName(shown.slice(0, at))) continue;
          return { shown: shown.slice(0, at), real: folder, rest };
        }
      }
    },
  };
}

const KINDS: Record<Extract<Varies, string>, (folders?: Folders) => Kind> = {
  hash: () => ({
    // On a page, a word of only digits or only letters is seldom a hash.
    ...kindOf("hash", raw`\b(?=\d*[a-f])(?=[a-f]*\d)${HASH}`, HASH, "gi"),
    isId: true,
  }),
  uuid: () => ({ ...kindOf("uuid", UUID, UUID, "gi"), isId: true }),
  date: () => kindOf("date", DATE),
  duration: () => kindOf("duration", DURATION),
  path: (folders) => pathKind(folders),
  float: () => ({ ...kindOf("float", FLOAT, REAL_FLOAT, "gi"), meet: rounded }),
};

export const KIND_NAMES = Object.keys(KINDS) as (keyof typeof KINDS)[];

export function kindsOf(varies: readonly Varies[], folders?: Folders): Kind[] {
  return varies.map((entry) =>
    typeof entry === "string" ? KINDS[entry](folders) : {
      ...kindOf(`/${entry.pattern}/`, entry.pattern),
      isId: entry.id,
    }
  );
}

/** Cuts text into values and what lies between them. Where kinds overlap, the longest value wins. */
export function partsOf(
  text: string,
  kinds: readonly Kind[],
  side: "shown" | "real",
): (string | Value)[] {
  const found = kinds.flatMap((kind) =>
    [...text.matchAll(kind[side])].filter(([value]) => value !== "")
      .map(({ 0: text, index: at }) => ({ kind, text, at }))
  );
  if (found.length === 0) return [text];
  const isTaken = new Uint8Array(text.length);
  const values = found.sort((a, b) => b.text.length - a.text.length)
    .filter(({ text, at }) =>
      !isTaken.subarray(at, at + text.length).includes(1) &&
      isTaken.fill(1, at, at + text.length)
    ).sort((a, b) => a.at - b.at);
  let from = 0;
  const parts = values.flatMap((value) => {
    const before = text.slice(from, value.at);
    from = value.at + value.text.length;
    return [before, value];
  });
  return [...parts, text.slice(from)];
}

const STICKY = new WeakMap<RegExp, RegExp>();

/** The value of a kind that begins at this very place in the output. */
export function realAt(
  { real }: Kind,
  line: string,
  at: number,
): string | undefined {
  const sticky = STICKY.get(real) ?? RegExp(real, real.flags.replace("g", "y"));
  STICKY.set(real, sticky);
  sticky.lastIndex = at;
  return sticky.exec(line)?.[0] || undefined;
}

/** Whether a real value may stand where the page shows this one, bindings aside. */
export function meet({ kind, text }: Value, real: string): Capture | undefined {
  const captures = kind.meet ? kind.meet(text, real) : { shown: text, real };
  return captures && { kind, ...captures };
}
