import { basename } from "node:path";
import { unescape } from "node:querystring";
import { parseArgs, type ParseArgsConfig } from "node:util";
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
const ENDS_AT_ONCE = /^(command|file|l|list|V|version|\?|help)$/;

function read([, ...args]: readonly string[]) {
  const options: ParseArgsConfig["options"] = { variable: { type: "string" } };
  for (const [name, short] of Object.entries(WITH_VALUES)) {
    options[name] = { type: "string", short };
  }
  return parseArgs({ args, options, strict: false });
}

/** The hosts, ports and services that a command line names, as options, in a URL or as `host=…`. */
function placesIn(words: readonly string[]) {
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
  ].filter(([, value]) => value).map((place) => place.map(String));
}

/** Why this psql would not reach the server that has this host and port. */
export function otherServer(
  words: readonly string[],
  own: Parameters,
): string | undefined {
  const other = placesIn(words).find(([name, value]) => value !== own[name])
    ?.[0];
  return other &&
    `this psql names another server (by its ${other}), and a page may reach only its own: ` +
      "leave that out, or skip the block";
}

export const psqlHandOver = {
  opens: (words: readonly string[]) =>
    basename(words[0]) === "psql" &&
    !Object.keys(read(words).values).some((name) => ENDS_AT_ONCE.test(name)),
};
