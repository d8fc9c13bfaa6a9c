/** As doctest finds it: the rest of a line, with no quote in it. */
const FLAG_COMMENT = /#\s*doctest:([^\n'"]*)$/gm;
/** xdoctest's options with an argument, which are read as marks. */
const XDOCTEST_OPTION = /[+-]?(SKIP|REQUIRES)\([^)]*\)/gi;

/** How Sphinx's directives run. It is rehearse's own, and its `#` keeps a comment from giving it. */
export const NO_MODULE_NAME = "#no-module-name";

/** doctest's flags, then pytest's, then pytest-doctestplus's. */
const FLAGS = [
  "DONT_ACCEPT_BLANKLINE",
  "DONT_ACCEPT_TRUE_FOR_1",
  "ELLIPSIS",
  "FAIL_FAST",
  "IGNORE_EXCEPTION_DETAIL",
  "NORMALIZE_WHITESPACE",
  "REPORT_CDIFF",
  "REPORT_NDIFF",
  "REPORT_ONLY_FIRST_FAILURE",
  "REPORT_UDIFF",
  "SKIP",
  "ALLOW_BYTES",
  "ALLOW_UNICODE",
  "NUMBER",
  "FLOAT_CMP",
  "REMOTE_DATA",
  "IGNORE_OUTPUT",
  "IGNORE_WARNINGS",
  "SHOW_WARNINGS",
  NO_MODULE_NAME,
] as const;

type DoctestFlag = typeof FLAGS[number];

/** The flags that are turned on or off; the others are absent. */
export type Flags = Partial<Record<DoctestFlag, boolean>>;

interface Defaults {
  readonly "doctest-flags"?: readonly string[];
}

function mayHaveFlags(command: string, defaults: Defaults): boolean {
  return !!defaults["doctest-flags"]?.length || command.includes("doctest:");
}

/** Each flag as `+NAME` or `-NAME`, weakest first. A default may leave out its sign, and is then the weakest. */
function flagWords(command: string, defaults: Defaults): string[] {
  const given = defaults["doctest-flags"] ?? [];
  const hasSign = (word: string) => /^[+-]/.test(word);
  return [
    ...given.filter((word) => !hasSign(word)).map((word) => `+${word}`),
    ...given.filter(hasSign),
    ...[...command.matchAll(FLAG_COMMENT)].flatMap(([, list]) =>
      list.split("#")[0].replace(XDOCTEST_OPTION, "").match(/[^\s,]+/g) ?? []
    ),
  ];
}

function flagIn(word: string): DoctestFlag | undefined {
  return FLAGS.find((flag) => word === `+${flag}` || word === `-${flag}`);
}

/** The flags in force: the command's `# doctest:` comment over the defaults. */
export function flagsOf(command: string, defaults: Defaults = {}): Flags {
  const flags: Flags = {};
  if (!mayHaveFlags(command, defaults)) return flags;
  for (const word of flagWords(command, defaults)) {
    const flag = flagIn(word);
    if (flag) flags[flag] = word[0] === "+";
  }
  return flags;
}

/** A warning about the first flag that has no effect. */
export function cautionAboutFlags(
  command: string,
  defaults: Defaults,
): string | undefined {
  if (!mayHaveFlags(command, defaults)) return undefined;
  const word = flagWords(command, defaults).find((word) => !flagIn(word));
  if (word === undefined) return undefined;
  return flagIn(`+${word}`)
    ? `the doctest flag ${word} has no effect without + or - before it`
    : `the doctest flag ${word} is unknown, and has no effect`;
}
