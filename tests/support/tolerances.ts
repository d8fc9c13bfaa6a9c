/** The manual's tolerances, stated again without the product's code. Nothing else excuses a wrong page. */

const SHELLS = /sh$/;
const NODE_STATEMENT =
  /^(const|let|var|class|import|(async )?function) |^\w+ = /;
const RUBY_STATEMENT = /^(def|class|module|require) |^[@\w, ]+ \+?= /;

/**
 * Each applies to the `adapter`s and `command`s that match. Text that `ignores` finds is not compared.
 * A line that `mayLeaveOut` finds may be missing from the page, but may not be wrong there.
 * The lines that `anyOrder` finds may change places.
 */
const TOLERANCES = [
  // matching.md, "What is not compared": comments.
  { adapter: /sh$|^python/, ignores: /(^(# .*)?\n)+(?![^])/gm },
  { adapter: /^psql/, ignores: /(^(-- .*)?\n)+(?![^])/gm },
  // matching.md, "Order and spacing": these recordings ask for `unordered`.
  { adapter: SHELLS, command: /^printf 'b\\na\\nb\\n'$/, anyOrder: /./ },
  // matching.md, "JSON and other data": the order of keys.
  { adapter: /^node/, anyOrder: /^ {2}\w+: .*,$/ },
  // matching.md, "Exit status": under `documented`, a command may fail.
  { adapter: SHELLS, mayLeaveOut: /^\[\d+\]$/ },
  // matching.md, "What is not compared": job notices, and the line number in the shell's own errors.
  { adapter: SHELLS, command: /&/, ignores: /^\[\d+\] (\d+|\.\.\.)\n/gm },
  {
    adapter: SHELLS,
    command: /&|\b(wait|kill|jobs|source|eval|[bf]g)\b|^\. /,
    ignores: /^\[\d+\] *[+-]? +(done|exit|terminated|killed)\b.*\n/gim,
  },
  { adapter: SHELLS, ignores: /(?<=^\+*(ba|z)?sh:( line)? ?)\d+/gm },
  // python.md: traceback frames, and an address inside a repr.
  {
    adapter: /^python/,
    ignores: /^(Traceback \(most recent call last\):| {2}File ".*)\n( .*\n)*/gm,
  },
  { adapter: /python/, ignores: /(?<=<.* at 0x)[\da-f]+/g },
  // sql.md, "Tables": rule width, a footer, `Time:` lines, and lines that only a terminal prints.
  { adapter: /^psql/, mayLeaveOut: /^\(\d+ rows?\)$/ },
  {
    adapter: /^psql/,
    ignores:
      /^(Time: .* ms|Enter data to be copied followed by a newline\.|End with a backslash and a period on a line by itself.*|Try \\\? for help\.|.* ignored; use \\endif or Ctrl-C to exit current \\if block)\n/gm,
  },
  // sql.md, "SQLite": only an error's message is compared.
  {
    adapter: /^sqlite3/,
    ignores: /^(Parse |Runtime )?error( near line \d+)?: | \(\d+\)$/gim,
  },
  {
    adapter: /^sqlite3/,
    ignores: /^.*\n +(\^--- error here|error here ---\^)\n/gm,
  },
  // sql.md, "Tables": any border.
  { adapter: /^psql|^sqlite3/, ignores: /^[-+| ─-╿]*[-─]{3}[-+| ─-╿]*\n/gm },
  { adapter: /^sqlite3/, ignores: / *[|│] *| {2,}/g },
  // repls.md, "What is not compared"
  { adapter: /^node/, command: NODE_STATEMENT, mayLeaveOut: /./ },
  { adapter: /^node/, mayLeaveOut: /^undefined$/, afterOutput: true },
  { adapter: /^node/, ignores: /^Uncaught:?\s|^ +at .*\n/gm },
  {
    adapter: /^node/,
    ignores: /^.*\n *\^+\n\n(?=(Uncaught:?\s)?SyntaxError)/gm,
  },
  { adapter: /^irb/, ignores: /(?<=syntax error).*\(SyntaxError\)[^]*/g },
  { adapter: /^irb/, command: RUBY_STATEMENT, mayLeaveOut: /^=> / },
  { adapter: /^irb/, mayLeaveOut: /^=> nil$/, afterOutput: true },
  { adapter: /^irb/, ignores: /^\S+:in [`'][^']*': |^\s+from \S+:\d.*\n/gm },
  { adapter: /^irb/, ignores: /(?<=\(irb\):)\d+|(?<=#<\w+:0x)[\da-f]+/g },
  {
    adapter: /^irb/,
    ignores:
      /(?<=undefined .*)([`']|(?<= for main):Object|(?<= for nil):NilClass)/g,
  },
  {
    adapter: /^ipython/,
    ignores: /(?<=^Out\[)\d+|(?<=<ipython-input-)\d+-\w+>:\d+/gm,
  },
  {
    adapter: /^ipython/,
    ignores:
      /^-{20,}\n|^(.*Traceback \(most recent call last\)| +Cell In.*)\n((?![\w.]+(:|$)).*\n|\n)*/gm,
  },
];

/** Whether a page's text, in which `...` is a wildcard, stands for the other text. */
function fits(page, text) {
  const pattern = page.split(/(?<=\n)/).map((line) =>
    line.trim() === "..."
      ? "(.*\\n)*"
      : line.replace(/[^\w\s]/gu, (mark) => mark < "\x80" ? `\\${mark}` : mark)
        .replaceAll("\\.\\.\\.", ".*")
  );
  return RegExp(`^${pattern.join("")}$`).test(text);
}

function textOf(lines) {
  return lines.map((line) => `${line.trimEnd()}\n`).join("");
}

/** The text that is compared, under these tolerances. */
function compared(lines, tolerances) {
  const moves = (line) =>
    tolerances.some(({ anyOrder }) => anyOrder?.test(line));
  const sorted = lines.filter(moves).sort();
  return tolerances.reduce(
    (text, { ignores }) => ignores ? text.replace(ignores, "") : text,
    textOf(lines.map((line) => moves(line) ? sorted.shift() : line)),
  ).replace(/^\n+$|(?<=\n)\n+$/, "");
}

/** The lines, and what is left of them without each that a page may leave out. */
function shortenings(lines, tolerances) {
  const isOptional = (at) =>
    tolerances.some(({ mayLeaveOut, afterOutput }) =>
      mayLeaveOut?.test(lines[at]) && (at > 0 || !afterOutput)
    );
  return [
    lines,
    ...[...lines.keys()].filter(isOptional).map((at) => lines.toSpliced(at, 1)),
  ];
}

/** Whether a tolerance or a wildcard makes `shown` a right page too, for a command that has passed. */
export function isTolerated(shown, { adapter, command, expected, actual }) {
  const own = TOLERANCES.filter((each) =>
    each.adapter.test(adapter) && (each.command?.test(command) ?? true)
  );
  return fits(textOf(shown), textOf(actual.split("\n"))) ||
    [expected, actual].flatMap((text) => shortenings(text.split("\n"), own))
      .some((lines) => fits(compared(shown, own), compared(lines, own)));
}
