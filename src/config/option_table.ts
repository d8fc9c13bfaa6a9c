import * as v from "valibot";
import { DEFAULT_SHELL } from "../../shells/index.ts";
import type { DocumentOptions, Options } from "../model/options.ts";
import { ADAPTER_SCHEMA } from "./adapter_schema.ts";
import {
  choice,
  field,
  fields,
  mapping,
  nonEmpty,
  oneOrMore,
  regex,
  replacements,
  type Schema,
  seconds,
  text,
  variables,
} from "./schema.ts";

/** One option: all that validation, flags, help, directives, the JSON Schema and the manual know of it. */
export interface Option {
  readonly about: string;
  readonly schema: v.GenericSchema;
  /** The narrowest place that takes it. */
  readonly level: "project" | "document" | "block";
  readonly default?: unknown;
  /** How `--help` shows its value; absent if it has no flag. `NAME=VALUE` makes a mapping. */
  readonly flag?: string;
  /** Whether it is a list, so that its flag may be repeated. */
  readonly isList?: boolean;
  /** Whether a level adds to the levels below it, rather than replacing them. */
  readonly addsUp?: boolean;
}

type Value = Omit<Option, "about" | "level">;

function at(level: Option["level"]) {
  return (about: string, value: Value): Option => ({ about, level, ...value });
}
const [project, page, block] = [at("project"), at("document"), at("block")];

const one = (
  flag: string,
  schema: v.GenericSchema = nonEmpty,
  initial?: unknown,
): Value => ({ flag, schema, default: initial });
const list = (flag: string, item: Schema<string> = nonEmpty): Value => ({
  flag,
  schema: oneOrMore(item),
  isList: true,
});
const named = (schema: v.GenericSchema, flag?: string): Value => ({
  flag,
  schema,
  addsUp: true,
  default: {},
});

const overrides = v.lazy((): v.GenericSchema =>
  v.array(
    fields("option", { files: oneOrMore(nonEmpty), ...entriesAt("document") }),
    "must be a list of {files, ...options}",
  )
);

const OPTIONS = {
  files: project("What to check when no path is named", list("PATH")),
  exclude: project("What never to check, even when named", list("GLOB")),
  overrides: project("A list of {files, …options}", { schema: overrides }),
  shell: block(
    "The adapter for shell prompts, or a path to a shell",
    one("NAME", nonEmpty, DEFAULT_SHELL),
  ),
  timeout: block("Seconds for each command", one("SECONDS", seconds, 30)),
  workdir: page("Where commands run", choice("auto", "here", "temp", "copy")),
  cwd: page("The folder that here and copy mean", one("FOLDER")),
  env: page("Variables to add", named(variables, "NAME=VALUE")),
  path: page("Folders put before PATH", list("FOLDER")),
  isolate: page("What shares interpreters", choice("document", "block")),
  setup: page(
    "A script for each adapter name, run when it starts",
    named(mapping(v.string(), text), "ADAPTER=SCRIPT"),
  ),
  // A document cannot bring back a command that the project forbids.
  skip: block("Regular expressions for commands that are never run", {
    ...list("REGEX", regex),
    addsUp: true,
  }),
  postgres: page("A server for the page's scratch database", one("URL")),
  match: block(
    "How output is compared",
    choice("normal", "exact", "unordered", "ignore", "mdoctest"),
  ),
  "exit-codes": block(
    "Which exit statuses are checked",
    choice("documented", "strict", "ignore"),
  ),
  "undocumented-output": block(
    "What to do when a command prints, and the page shows nothing",
    choice("fail", "ignore"),
  ),
  unread: page(
    "What to do about unread blocks",
    choice("warn", "fail", "ignore"),
  ),
  replace: page("A list of {pattern, with} that rewrites actual output", {
    schema: replacements,
    isList: true,
  }),
  prompt: page("The literal text of the shell's prompt", one("TEXT")),
  cont: page("The literal text of its continuation prompt", one("TEXT")),
  adapters: page(
    "New adapters, and changes to built-in ones",
    named(mapping(v.string(), ADAPTER_SCHEMA)),
  ),
  compat: page("Read and run pages as another tool does", {
    ...choice("mdoctest"),
    default: undefined,
  }),
} satisfies Record<keyof Options, Option>;

const LEVELS = ["project", "document", "block"];

/** The options that a place takes, by name. */
export function optionsAt(level: Option["level"]): Map<string, Option> {
  return new Map(
    Object.entries<Option>(OPTIONS).filter(([, option]) =>
      LEVELS.indexOf(option.level) >= LEVELS.indexOf(level)
    ),
  );
}

function entriesAt(level: Option["level"]): v.ObjectEntries {
  return Object.fromEntries(
    [...optionsAt(level)].map((
      [name, { about, schema }],
    ) => [name, field(`${about}.`, schema)]),
  );
}

export const DOCUMENT_SCHEMA = fields(
  "option",
  entriesAt("document"),
) as Schema<DocumentOptions>;
export const PROJECT_SCHEMA = fields("option", entriesAt("project")) as Schema<
  Options
>;
