/** The substitutions that Asciidoctor makes in a block, which its `subs` attribute may change. */

const GROUPS = new Map([
  ["none", []],
  ["specialchars", ["specialcharacters"]],
  ["verbatim", ["specialcharacters", "callouts"]],
  ["normal", [
    "specialcharacters",
    "quotes",
    "attributes",
    "replacements",
    "macros",
    "post_replacements",
  ]],
]);

export function substitutionsOf(attributes: string): Set<string> {
  const [, ...values] = [
    ...attributes.matchAll(/\bsubs\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,\s]*))/g),
  ].at(-1) ?? [];
  const words = values.join("").match(/[^\s,]+/g) ?? ["verbatim"];
  const all = new Set(/[+-]/.test(words[0]) ? GROUPS.get("verbatim") : []);
  for (const word of words) {
    const name = word.replace(/[+-]/g, "");
    for (const each of GROUPS.get(name) ?? [name]) {
      if (word.startsWith("-")) all.delete(each);
      else all.add(each);
    }
  }
  return all;
}

export function hasCallouts(substitutions: ReadonlySet<string>): boolean {
  return substitutions.has("callouts") &&
    substitutions.has("specialcharacters");
}

/** What opens a span of markup, and what closes it. */
type Delimiters = readonly [open: RegExp, close: RegExp];

/** A mark that counts only at the edges of words. */
function aroundWords(mark: string): Delimiters {
  return [
    new RegExp(`(?<![a-zA-Z\\d])[${mark}](?=\\S)`),
    new RegExp(`\\S[${mark}](?![a-zA-Z\\d])`),
  ];
}

function doubled(mark: string): Delimiters {
  return [new RegExp(`[${mark}]{2}`), new RegExp(`[${mark}]{2}`)];
}

const NOTHING = /^/;

/** For each substitution, all that it may act on, and a little more. */
const MARKUP: Readonly<Record<string, readonly Delimiters[]>> = {
  quotes: [
    ...[..."*_`#"].flatMap((mark) => [aroundWords(mark), doubled(mark)]),
    [/\^\S[^\s^]*\^|~\S[^\s~]*~/, NOTHING],
  ],
  macros: [
    aroundWords("+"),
    ...[..."+$"].map(doubled),
    [/[a-z]:[^\s[:]*\[/, /\]/],
    [/<</, />>/],
    [/\[\[(?=[\w:[])/, /\]\]/],
    [/\(\(/, /\)\)/],
    [/[\\<](https?|file|ftp|irc):|\\[\w.+-]+@/, NOTHING],
  ],
  replacements: [[/\\(\([CRT]|--|\.\.\.|'|[-=]>|<[-=])|&#?\w+;/, NOTHING]],
  post_replacements: [[/ \+$/m, NOTHING]],
};
/** Without `specialcharacters`, a browser takes these for HTML. */
const HTML = /<[a-zA-Z/!]|&#?\w+;/;
const ATTRIBUTE = /(\$?)\{(\w[\w-]*|(?:set|counter2?):[^{}]+)\\?\}/g;

function holds(text: string, [open, close]: Delimiters): boolean {
  const start = open.exec(text);
  return start !== null &&
    close.test(text.slice(start.index + start[0].length));
}

/** Why the reader may see other text than this. `defined` holds the page's own attributes. */
export function whyAltered(
  text: string,
  substitutions: ReadonlySet<string>,
  defined: ReadonlySet<string>,
): string | undefined {
  // An attribute may come from the site's config, but a name in capitals after $ is the shell's.
  const isAttribute = ([, dollar, name]: RegExpMatchArray) =>
    !dollar || /[a-z]/.test(name) || defined.has(name.toLowerCase());
  if (
    substitutions.has("attributes") &&
    [...text.matchAll(ATTRIBUTE)].some(isAttribute)
  ) return "AsciiDoc puts attributes into its text";
  const isMarkup = Object.entries(MARKUP).some(([name, pairs]) =>
    substitutions.has(name) && pairs.some((pair) => holds(text, pair))
  );
  return isMarkup ||
      (!substitutions.has("specialcharacters") && HTML.test(text))
    ? "its subs make markup of some of its text"
    : undefined;
}
