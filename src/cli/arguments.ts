import { parseArgs } from "node:util";
import { unknownName } from "../model/nearest.ts";
import { RehearseError } from "../model/errors.ts";

const SWITCHES = [
  "fix",
  "force",
  "diff",
  "list",
  "init",
  "fail-fast",
  "allow-empty",
  "quiet",
  "verbose",
  "version",
  "help",
] as const;
const SETTINGS = ["config", "jobs", "reporter", "annotate", "color"];
/** Options of `rehearse.yaml`, by how a repeat is taken. */
const SINGLE = [
  "shell",
  "timeout",
  "workdir",
  "cwd",
  "isolate",
  "match",
  "exit-codes",
  "undocumented-output",
  "unread",
  "postgres",
  "compat",
  "prompt",
  "cont",
];
const LISTS = ["files", "exclude", "path", "skip"];
const MAPPINGS = ["env", "setup"];
const VALUED = [...SETTINGS, ...SINGLE, ...LISTS, ...MAPPINGS];
const NAMES = [...SWITCHES, ...VALUED];
const SHORT: Record<string, string> = {
  quiet: "q",
  verbose: "v",
  version: "V",
  help: "h",
  jobs: "j",
};

const WHEN = ["auto", "always", "never"] as const;

export type When = typeof WHEN[number];

/** What the command line asks for. */
export interface Invocation {
  readonly paths: readonly string[];
  readonly switches: ReadonlySet<typeof SWITCHES[number]>;
  /** Options for the schema to validate. */
  readonly flags: Record<string, unknown>;
  readonly config: string | undefined;
  readonly jobs: number | undefined;
  readonly reporter: "pretty" | "json" | "junit";
  readonly annotate: When;
  readonly color: When;
}

function usageError(message: string): RehearseError {
  return new RehearseError(`${message} (see rehearse --help)`);
}

/** The values given for each flag, in order. */
function readFlags(
  args: readonly string[],
): { paths: string[]; given: Map<string, string[]> } {
  const { values, positionals } = parseArgs({
    args: [...args],
    options: Object.fromEntries(NAMES.map((name) => [name, {
      type: VALUED.includes(name) ? "string" as const : "boolean" as const,
      multiple: true,
      ...(SHORT[name] && { short: SHORT[name] }),
    }])),
    // Our messages name the nearest flag.
    strict: false,
  });
  const given = new Map<string, string[]>();
  for (const [name, value] of Object.entries(values)) {
    const flag = name.length === 1 ? `-${name}` : `--${name}`;
    if (!NAMES.includes(name)) {
      throw usageError(
        unknownName("flag", flag, NAMES.map((each) => `--${each}`)),
      );
    }
    const needsValue = VALUED.includes(name);
    const lacksValue = (each: unknown) =>
      each === true || NAMES.some((other) => each === `--${other}`);
    if ([value].flat().some((each) => lacksValue(each) === needsValue)) {
      throw usageError(`${flag} ${needsValue ? "needs a" : "takes no"} value`);
    }
    given.set(name, [value].flat().map(String));
  }
  return { paths: positionals, given };
}

function pairOf(flag: string, text: string): [string, string] {
  const at = text.indexOf("=");
  if (at < 1) throw usageError(`--${flag} takes NAME=VALUE`);
  return [text.slice(0, at), text.slice(at + 1)];
}

function checkCombination(given: ReadonlyMap<string, unknown>): void {
  const actions = ["init", "list", given.has("diff") ? "diff" : "fix"].filter((
    name,
  ) => given.has(name));
  if (actions.length > 1) {
    throw usageError(
      `--${actions[0]} and --${actions[1]} cannot be used together`,
    );
  }
  if (given.has("force") && !given.has("fix") && !given.has("diff")) {
    throw usageError("--force needs --fix or --diff");
  }
}

export function parseArguments(args: readonly string[]): Invocation {
  const { paths, given } = readFlags(args);
  checkCombination(given);
  const last = (name: string) => given.get(name)?.at(-1);

  function choice<Name extends string>(
    flag: string,
    names: readonly Name[],
  ): Name {
    const value = last(flag)?.toLowerCase() ?? names[0];
    const chosen = names.find((name) => name === value);
    if (chosen) return chosen;
    throw usageError(
      `--${flag}: unknown value "${value}": it must be one of ${
        names.join(", ")
      }`,
    );
  }

  const flags: Record<string, unknown> = {};
  for (const [name, values] of given) {
    if (SINGLE.includes(name)) flags[name] = last(name);
    if (LISTS.includes(name)) flags[name] = values;
    if (MAPPINGS.includes(name)) {
      flags[name] = Object.fromEntries(
        values.map((text) => pairOf(name, text)),
      );
    }
  }
  const jobs = last("jobs");
  if (jobs !== undefined && !/^[1-9]\d*$/.test(jobs)) {
    throw usageError("--jobs: must be a whole number above 0");
  }
  return {
    paths,
    switches: new Set(SWITCHES.filter((name) => given.has(name))),
    flags,
    config: last("config"),
    jobs: jobs === undefined ? undefined : Number(jobs),
    reporter: choice("reporter", ["pretty", "json", "junit"] as const),
    annotate: choice("annotate", WHEN),
    color: choice("color", WHEN),
  };
}
