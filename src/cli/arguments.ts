import { parseArgs } from "node:util";
import type { ProjectRequest } from "../app/project.ts";
import { type Flag, OWN_FLAGS } from "../core/config/flags.ts";
import { optionsAt } from "../core/config/option_table.ts";
import { RehearseError } from "../core/model/errors.ts";
import { unknownName } from "../core/model/nearest.ts";
import { statOf } from "../core/os/text_file.ts";

const ROWS = optionsAt("project");
export const FLAGS = new Map<string, Flag>(Object.entries(OWN_FLAGS));
for (const [name, { flag }] of ROWS) {
  // Only help needs an option's description.
  if (flag !== undefined) FLAGS.set(name, ["", flag]);
}
const NAMES = [...FLAGS.keys()].map((name) => `--${name}`);

export type When = "auto" | "always" | "never";

/** What the command line asks for. */
export interface Invocation extends ProjectRequest {
  readonly switches: Pick<ReadonlySet<keyof typeof OWN_FLAGS>, "has">;
  /** Options for the schema to validate. */
  readonly flags: Record<string, unknown>;
  readonly jobs: number | undefined;
  readonly reporter: "pretty" | "compact" | "json" | "junit" | "html";
  readonly annotate: When;
  readonly color: When;
}

function usageError(message: string): RehearseError {
  return new RehearseError(`${message} (see rehearse --help)`);
}

/** The values given for each flag, in order. */
function readFlags(args: readonly string[]) {
  const options = Object.fromEntries(
    [...FLAGS].map(([name, [, value, short]]) => [name, {
      type: value ? "string" as const : "boolean" as const,
      multiple: true,
      ...short && { short },
    }]),
  );
  // It is not strict, since our messages name the nearest flag.
  const parsed = parseArgs({ args: [...args], options, strict: false });
  const given = new Map<string, string[]>();
  for (const [name, value] of Object.entries(parsed.values)) {
    const flag = name.length === 1 ? `-${name}` : `--${name}`;
    if (!FLAGS.has(name)) throw usageError(unknownName("flag", flag, NAMES));
    const needsValue = options[name].type === "string";
    const lacksValue = (each: unknown) =>
      each === true || NAMES.includes(String(each));
    if ([value].flat().some((each) => lacksValue(each) === needsValue)) {
      throw usageError(`${flag} ${needsValue ? "needs a" : "takes no"} value`);
    }
    given.set(name, [value].flat().map(String));
  }
  return { paths: parsed.positionals, given };
}

function mappingOf(flag: string, pairs: string[]): Record<string, string> {
  return Object.fromEntries(pairs.map((text) => {
    const at = text.indexOf("=");
    if (at < 1) throw usageError(`--${flag} takes NAME=VALUE`);
    return [text.slice(0, at), text.slice(at + 1)];
  }));
}

function checkCombination(given: ReadonlyMap<string, string[]>): void {
  const among = (names: string) =>
    names.split(" ").filter((name) => given.has(name));
  const fixing = given.has("diff") ? "diff" : "fix";
  const clash = [
    among(`init list adopt update-baseline ${fixing} review debug watch`),
    among("adopt config"),
    given.get("jobs")?.at(-1) === "1" ? [] : among("review debug jobs"),
    among("update-baseline fail-fast"),
  ].find(({ length }) => length > 1);
  if (clash) {
    throw usageError(`--${clash[0]} and --${clash[1]} cannot be used together`);
  }
  const forcible = among(`${fixing} review adopt update-baseline`);
  if (given.has("force") && forcible.length === 0) {
    throw usageError(
      "--force needs --fix or --diff, --review, --adopt or --update-baseline",
    );
  }
  const form = given.get("reporter")?.at(-1)?.toLowerCase() ?? "pretty";
  for (const [flag, other] of [["list", "json"], ["watch", "compact"]]) {
    if (!given.has(flag) || form === "pretty" || form === other) continue;
    throw usageError(
      `--${flag} and --reporter ${form} cannot be used together: use pretty or ${other}`,
    );
  }
}

export function parseArguments(args: readonly string[]): Invocation {
  const { paths, given } = readFlags(args);
  if (Object.hasOwn(OWN_FLAGS, paths[0]) && !statOf(paths[0])) {
    throw usageError(
      `there is no file ${paths[0]}: did you mean rehearse --${paths[0]}?`,
    );
  }
  checkCombination(given);
  const last = (name: string) => given.get(name)?.at(-1);

  function choice<Name extends string>(flag: string): Name {
    const names = FLAGS.get(flag)?.[1]?.split("|") ?? [];
    const value = last(flag)?.toLowerCase() ?? names[0];
    if (names.includes(value)) return value as Name;
    const advice = `it must be one of ${names.join(", ")}`;
    throw usageError(`--${flag}: unknown value "${value}": ${advice}`);
  }

  const flags: Record<string, unknown> = {};
  for (const [name, values] of given) {
    const row = ROWS.get(name);
    if (row?.flag?.includes("=")) flags[name] = mappingOf(name, values);
    else if (row) flags[name] = row.isList ? values : last(name);
  }
  const jobs = last("jobs");
  if (jobs !== undefined && !/^[1-9]\d*$/.test(jobs)) {
    throw usageError("--jobs: must be a whole number above 0");
  }
  return {
    paths,
    switches: given,
    flags,
    locate: ([name]) => `--${name}`,
    config: last("config"),
    jobs: jobs === undefined ? undefined : Number(jobs),
    reporter: choice("reporter"),
    annotate: choice("annotate"),
    color: choice("color"),
  };
}
