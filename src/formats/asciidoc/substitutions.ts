/** The substitutions that Asciidoctor makes in a block, which its `subs` attribute may change. */

/** The substitutions that each of these words stands for, as far as they matter here. */
const GROUPS = new Map([
  ["specialchars", /^specialcharacters$/],
  ["verbatim", /^(specialcharacters|callouts)$/],
  ["normal", /^(?!callouts$)/],
]);

/** Tells whether a substitution is made. */
type Substitutions = (name: string) => boolean;

export function substitutionsOf(attributes: string): Substitutions {
  const [, ...values] = [
    ...attributes.matchAll(/\bsubs\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,\s]*))/g),
  ].at(-1) ?? [];
  const words = values.join("").match(/[^\s,]+/g) ?? ["verbatim"];
  // With a sign, as in `+quotes`, the list changes the usual one.
  if (/[+-]/.test(words[0])) words.unshift("verbatim");
  return (name) =>
    words.findLast((word) => {
      const bare = word.replace(/[+-]/g, "");
      return bare === name || GROUPS.get(bare)?.test(name);
    })?.startsWith("-") === false;
}

/** What opens a span of markup, and what closes it if anything must. */
type Delimiters = readonly [open: RegExp, close?: RegExp];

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

/** For each substitution, all that it may act on, and a little more. */
const MARKUP: Readonly<Record<string, readonly Delimiters[]>> = {
  quotes: [
    ...[..."*_`#"].flatMap((mark) => [aroundWords(mark), doubled(mark)]),
    [/\^\S[^\s^]*\^|~\S[^\s~]*~/],
  ],
  macros: [
    aroundWords("+"),
    ...[..."+$"].map(doubled),
    [/[a-z]:[^\s[:]*\[/, /\]/],
    [/<</, />>/],
    [/\[\[(?=[\w:[])/, /\]\]/],
    [/\(\(/, /\)\)/],
    [/[\\<](https?|file|ftp|irc):|\\[\w.+-]+@/],
  ],
  replacements: [[/\\(\([CRT]|--|\.\.\.|'|[-=]>|<[-=])|&#?\w+;/]],
  post_replacements: [[/ \+$/m]],
};
/** Without `specialcharacters`, a browser takes these for HTML. */
const HTML = /<[a-zA-Z/!]|&#?\w+;/;
const ATTRIBUTE = /(\$?)\{(\w[\w-]*|(?:set|counter2?):[^{}]+)\\?\}/g;

function holds(text: string, [open, close = /^/]: Delimiters): boolean {
  const start = open.exec(text);
  return !!start && close.test(text.slice(start.index + start[0].length));
}

/** Why the reader may see other text than this. `defined` holds the page's own attributes. */
export function whyAltered(
  text: string,
  isMade: Substitutions,
  defined: ReadonlySet<string>,
): string | undefined {
  // An attribute may come from the site's config, but a name in capitals after $ is the shell's.
  const isAttribute = ([, dollar, name]: RegExpMatchArray) =>
    !dollar || /[a-z]/.test(name) || defined.has(name.toLowerCase());
  if (isMade("attributes") && [...text.matchAll(ATTRIBUTE)].some(isAttribute)) {
    return "AsciiDoc puts attributes into its text";
  }
  const isMarkup = Object.entries(MARKUP).some(([name, pairs]) =>
    isMade(name) && pairs.some((pair) => holds(text, pair))
  );
  if (isMarkup || (!isMade("specialcharacters") && HTML.test(text))) {
    return "its subs make markup of some of its text";
  }
}
