import type { Protocol } from "../../src/session/driver.ts";
import { inMode } from "./notation.ts";

const NAMED_CHARACTER = /\\N\{([^{}]+)\}/g;

/** A script that prints the code of each name on a line, and -1 for a name that Unicode lacks. */
function lookUp(names: readonly string[]): string {
  return `exec('''
import unicodedata
for name in names:
    try: print(ord(unicodedata.lookup(name)))
    except (KeyError, TypeError): print(-1)
''', {"names": ${JSON.stringify(names)}})`;
}

/**
 * A docstring may spell a character as `\N{BULLET}`, and only Python has the table of names.
 * A line of output that such a line stands for is given in the page's spelling.
 */
export function withNamedCharacters(protocol: Protocol): Protocol {
  const namesIn = (shown: readonly string[] = []) =>
    shown.flatMap((line) => [...line.matchAll(NAMED_CHARACTER)]).map((
      [, name],
    ) => name);
  return {
    ...protocol,
    canQueue: (request) =>
      namesIn(request.shown).length === 0 &&
      (protocol.canQueue?.(request) ?? false),
    *ask(request) {
      const names = namesIn(request.shown);
      if (names.length === 0) return yield* protocol.ask(request);
      const { output } = yield* protocol.ask({
        text: inMode("script", lookUp(names)),
      });
      const codes = new Map(
        output.split("\n").map((code, at) => [names[at], parseInt(code)]),
      );
      const decoded = (line: string) =>
        line.replace(NAMED_CHARACTER, (escape, name) => {
          const code = codes.get(name) ?? -1;
          return code >= 0 ? String.fromCodePoint(code) : escape;
        });
      const spellings = new Map(
        request.shown?.map((line) => [decoded(line), line]),
      );
      const reply = yield* protocol.ask(request);
      const lines = reply.output.split("\n").map((line) =>
        spellings.get(line) ?? line
      );
      return { ...reply, output: lines.join("\n") };
    },
  };
}
