import { basename } from "node:path";
import { unescape } from "node:querystring";
import { parseArgs } from "node:util";
import type { Parameters } from "./address.ts";

const WITH_VALUES = {
  command: "c",
  dbname: "d",
  file: "f",
  host: "h",
  port: "p",
  username: "U",
  set: "v",
  output: "o",
  pset: "P",
  "log-file": "L",
  "table-attr": "T",
  "field-separator": "F",
  "record-separator": "R",
};
const ENDS_AT_ONCE = [
  "command",
  "file",
  "l",
  "list",
  "V",
  "version",
  "?",
  "help",
];

function read(words: readonly string[]) {
  return parseArgs({
    args: words.slice(1),
    strict: false,
    options: {
      variable: { type: "string" },
      ...Object.fromEntries(
        Object.entries(WITH_VALUES).map((
          [name, short],
        ) => [name, { type: "string", short } as const]),
      ),
    },
  }) as {
    values: Record<string, string | boolean | undefined>;
    positionals: string[];
  };
}

/** The hosts, ports and services that a command line names, as options, in a URL or as `host=…`. */
function placesIn(words: readonly string[]): [string, string][] {
  const { values: { host, port, dbname }, positionals } = read(words);
  const database = String(dbname ?? positionals[0] ?? "");
  const url = /^postgres(?:ql)?:\/\/(?:[^/?]*@)?([^/?]*?)(?::(\d+))?(?:[/?]|$)/
    .exec(database);
  const settings = unescape(database).matchAll(
    /(?:^|[\s?&])(host|hostaddr|port|service)\s*=\s*'?([^\s&']*)/g,
  );
  return [
    ["host", host],
    ["port", port],
    ["host", unescape(url?.[1] ?? "")],
    ["port", url?.[2]],
    ...[...settings].map((setting) => setting.slice(1)),
  ].filter(([, value]) => value).map((
    [name, value],
  ) => [String(name), String(value)]);
}

/** Why this psql would not reach the server that has this host and port. */
export function otherServer(
  words: readonly string[],
  own: Parameters,
): string | undefined {
  const other = placesIn(words).find(([name, value]) => value !== own[name]);
  return other &&
    `this psql names another server (by its ${
        other[0]
      }), and a page may reach only its own: ` +
      "leave that out, or skip the block";
}

export const psqlHandOver = {
  opens(words: readonly string[]): boolean {
    const { values } = read(words);
    return basename(words[0]) === "psql" &&
      !ENDS_AT_ONCE.some((name) => name in values);
  },
};
