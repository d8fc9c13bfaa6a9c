import {
  DETAIL,
  type Key,
  OPTIONAL,
  type Sides,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import { lineTest } from "../../src/core/match/wildcards.ts";
import { textsOf, withOptionalEcho } from "../repl/echo.ts";

const CLASS = String.raw`(?<name>[A-Z]\w*(?:::\w+)*)`;
const OLD_CLASS = String
  .raw`(?<name>(?:\w+::)+\w+|\w*(?:Error|Exception|Iteration))`;
const RAISED = new RegExp(
  String.raw`^\S+:in [\`'][^']*': (?<message>.*) \(${CLASS}\)$`,
);
/** How pages show an error: as now, as Ruby 2.5 to 2.7 did, as before that, and with no place. */
const STYLES = [
  RAISED,
  new RegExp(String.raw`^${OLD_CLASS} \((?<message>.*)\)$`),
  new RegExp(`^${OLD_CLASS}: (?<message>.*)$`),
  new RegExp(String.raw`^(?!\.\.\.)(?<message>.*) \(${OLD_CLASS}\)$`),
];
const TRACEBACK = "Traceback (most recent call last):";
const FRAME = /^\s*((\d+: )?from \S+:(\d|\.\.\.)|\.\.\. \d+ levels\.\.\.$)/;
/** What later versions add below an error. */
const ADVICE = /^Did you mean\?/;
const ADDRESS = /(?<=#<[\w:#<]{1,200}:)0x[0-9a-f]{4,}/g;
const LINE_NUMBER = /(?<=\(irb\)):\d+/g;
const ECHO = /^=>( |$)/;

const TARGET = String.raw`[@$*]*\w+(?:(?:\.|::)\w+|\[[^\]]*\])*`;
const ASSIGNMENT = new RegExp(
  String
    .raw`^\s*((def|class|module|alias|include)\s|${TARGET}(\s*,\s*${TARGET})*\s*([-+*/%&|^]{0,2}|<<|>>)=(?![=~>]))`,
);
/** Its value says whether irb itself had loaded the library. */
const REQUIRE = /^\s*require(_relative)?\b/;

/** Ruby 3.3 and 3.4 reworded these. */
function sameInEveryVersion(message: string): string {
  return message.replaceAll("`", "'")
    .replace(/^\(irb\)(:\d+)?: /, "")
    .replace(/^syntax error.*/, "syntax error")
    .replace(
      /(?<= for )(main:Object|nil:NilClass|true:TrueClass|false:FalseClass)$/,
      (receiver) => receiver.split(":")[0],
    )
    .replace(
      / for (\S+):(Class|Module)$/,
      (_, name, kind) => ` for ${kind.toLowerCase()} ${name}`,
    )
    .replace(
      / for (?!an instance of |class |module ).+:([A-Z]\w*)$/,
      " for an instance of $1",
    );
}

function errorIn(line: string): Record<string, string> | undefined {
  return STYLES.map((style) => style.exec(line)?.groups).find(Boolean);
}

function plainKey(line: string): string {
  return line.replace(ADDRESS, "").replace(LINE_NUMBER, "");
}

/** Gives an error one key in every style, and sets its frames aside. */
function errorKeys(lines: readonly string[]): Key[] {
  let isInDetails = false;
  return lines.map((line) => {
    if (line === TRACEBACK) return OPTIONAL;
    isInDetails ||= ADVICE.test(line);
    if (isInDetails || FRAME.test(line)) return DETAIL;
    const error = errorIn(line);
    if (error === undefined) return plainKey(line);
    // Below a syntax error, each parser quotes the source in its own way.
    isInDetails = error.name === "SyntaxError";
    return plainKey(
      `(irb): ${sameInEveryVersion(error.message)} (${error.name})`,
    );
  });
}

/** A value on one line, since its breaks depend on the terminal, and with hashes as Ruby 3.4 writes them. */
function unbroken(lines: readonly string[]): string {
  return lines.map((line) => line.trim()).join(" ")
    .replace(/(?<=[{ ]):(\w+[?!]?)=> ?/g, "$1: ")
    .replace(/(?<=\S) ?=> ?/g, " => ");
}

function withUnbrokenEcho(keys: Sides<string>): Sides<Key> {
  const [shownAt, start] = [keys.expected, keys.actual].map((side) =>
    side.findLastIndex((line) => ECHO.test(line))
  );
  if (shownAt === -1 || start === -1) return keys;
  const echo = keys.actual.slice(start);
  // Within a string every space counts, but it may stand under its arrow.
  const join = /^=>\s"/.test(echo.join("\n"))
    ? (lines: readonly string[]) => lines.join("\n").replace(/^=>\n/, "=> ")
    : unbroken;
  const shown = join(textsOf(keys.expected.slice(shownAt)));
  if (!lineTest(shown)(join(echo))) return keys;
  const agreed = (side: readonly Key[], at: number) =>
    [...side].fill(DETAIL, at).with(at, "=>");
  return {
    expected: agreed(keys.expected, shownAt),
    actual: agreed(keys.actual, start),
  };
}

function keys(
  { expected, actual }: Sides<string>,
  command: string,
): Sides<Key> {
  if (actual.some((line) => RAISED.test(line))) {
    return { expected: errorKeys(expected), actual: errorKeys(actual) };
  }
  const isRequire = REQUIRE.test(command);
  const key = (line: string) =>
    isRequire && line === "=> false" ? "=> true" : plainKey(line);
  const hasOwnArrow = actual.some((line) => /^(# ?| )=>/.test(line));
  const sides = withUnbrokenEcho({
    expected: expected.map((line) =>
      key(hasOwnArrow ? line : line.replace(/^(# ?| )(?==>)/, ""))
    ),
    actual: actual.map(key),
  });
  const endsInNil = actual.length > 1 && actual.at(-1) === "=> nil";
  return isRequire || endsInNil || ASSIGNMENT.test(command) ||
      command.endsWith(";")
    ? withOptionalEcho(sides, actual.findLastIndex((line) => ECHO.test(line)))
    : sides;
}

export const irbTolerance: Tolerance = {
  keys,
  showsFailure: (lines) =>
    lines.some((line) => line === TRACEBACK || errorIn(line)),
  missing: [
    ["library", /cannot load such file -- (\S+) \(LoadError\)/],
    ["name", /undefined local variable or method [`'](.+?)'/],
    ["name", /uninitialized constant (\S+)/],
    ["file", /No such file or directory .*- (.+) \(Errno::ENOENT\)/],
  ],
};
