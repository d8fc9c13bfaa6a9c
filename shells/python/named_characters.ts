/** A docstring may spell a character as `\N{BULLET}`, and only Python has the table of names. */
import type { Protocol } from "../../src/core/session/driver.ts";
import { inMode } from "./notation.ts";

export const NAMED_CHARACTER = "\\N{";

/**
 * A script that prints the code and the name of each of these characters, one on a line, and then
 * every alias, such as NBSP. CPython keeps those at private codes, which only `namereplace` names.
 */
function lookUp(text: string): string {
  const codes = [...new Set(text)].map((each) => each.codePointAt(0));
  return `exec('''
import unicodedata
for code in codes: print(code, unicodedata.name(chr(code), ""))
for alias in range(0xF0000, 0xF0200):
    name = chr(alias).encode("ascii", "namereplace").decode()
    if name[1] == "N": print(ord(unicodedata.lookup(name[3:-1])), name[3:-1])
''', {"codes": ${JSON.stringify(codes)}})`;
}

/** Under the switch `namesCharacters`, gives the names of an output's characters as its form `names`. */
export function withNamedCharacters(protocol: Protocol): Protocol {
  const askWithNames: Protocol["ask"] = function* (request) {
    const reply = yield* protocol.ask(request);
    const { output: names } = yield* protocol.ask({
      text: inMode("script", lookUp(reply.output)),
    });
    return { ...reply, forms: { ...reply.forms, names } };
  };
  return {
    ...protocol,
    canQueue: (request) =>
      !request.switches?.namesCharacters &&
      (protocol.canQueue?.(request) ?? false),
    ask: (request) =>
      request.switches?.namesCharacters
        ? askWithNames(request)
        : protocol.ask(request),
  };
}

/** The output, with the page's spelling of each line that the page spells with names. */
export function withNames(
  output: string,
  names: string,
  expected: readonly string[],
): string {
  const characters = new Map(
    [...names.matchAll(/^(\d+) (.+)$/gm)].map((
      [, code, name],
    ) => [name, String.fromCodePoint(Number(code))]),
  );
  const decoded = (line: string) =>
    line.replace(
      /\\N\{([^{}]+)\}/g,
      (escape, name) => characters.get(name.toUpperCase()) ?? escape,
    );
  const spellings = new Map(expected.map((line) => [decoded(line), line]));
  return output.split("\n").map((line) => spellings.get(line) ?? line)
    .join("\n");
}
