import type {
  Dialogue,
  Protocol,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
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

function* askWithNames(
  protocol: Protocol,
  request: Omit<Request, "timeoutMs">,
): Dialogue<Reply> {
  const { shown = [] } = request;
  const names = shown.flatMap((line) => [...line.matchAll(NAMED_CHARACTER)])
    .map(([, name]) => name);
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
  const spellings = new Map(shown.map((line) => [decoded(line), line]));
  const reply = yield* protocol.ask(request);
  const lines = reply.output.split("\n").map((line) =>
    spellings.get(line) ?? line
  );
  return { ...reply, output: lines.join("\n") };
}

/**
 * A docstring may spell a character as `\N{BULLET}`, and only Python has the table of names.
 * A line of output that such a line stands for is given in the page's spelling.
 */
export function withNamedCharacters(protocol: Protocol): Protocol {
  const hasNames = ({ shown }: Pick<Request, "shown">) =>
    shown?.some((line) => line.includes("\\N{")) === true;
  return {
    ...protocol,
    canQueue: (request) =>
      !hasNames(request) &&
      (protocol.canQueue?.(request) ?? false),
    ask: (request) =>
      hasNames(request)
        ? askWithNames(protocol, request)
        : protocol.ask(request),
  };
}
