import * as v from "valibot";
import { DEFAULT_SHELL, LANGUAGES } from "../../shells/index.ts";
import type { DocumentOptions, Options } from "../model/options.ts";
import { ADAPTER_SCHEMA } from "./adapter_schema.ts";
import { ruleSchema } from "./rule_schema.ts";
import {
  choice,
  commaList,
  field,
  fields,
  isMapping,
  mapping,
  nonEmpty,
  oneOrMore,
  regex,
  replacements,
  type Schema,
  seconds,
  text,
  variables,
  yesOrNo,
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

const names = (flag: string, item: v.GenericSchema): Value => ({
  flag,
  schema: commaList(item),
  isList: true,
});
const SWITCH: Value = { flag: "", schema: yesOrNo, default: false };

const FORMAT = choice("markdown", "rst", "asciidoc", "python");
const KIND = choice("hash", "uuid", "date", "duration", "path", "float").schema;
const OWN_KIND = fields("field", { pattern: regex, id: v.optional(yesOrNo) });
const kind = v.lazy((input) =>
  input === undefined
    ? v.union([KIND, OWN_KIND])
    : isMapping(input)
    ? OWN_KIND
    : KIND
);
const bundled = choice(
  ...LANGUAGES.filter((each) => each.isOptIn).map((each) => each.name),
);
const answers = v.array(
  fields("field", { after: nonEmpty, type: text }),
  "must be a list of {after, type}",
);
const rules = v.lazy((): v.GenericSchema =>
  v.array(ruleSchema(entriesAt("block")), "must be a list of rules")
);
const overrides = v.lazy((): v.GenericSchema =>
  v.array(
    fields("option", { files: oneOrMore(nonEmpty), ...entriesAt("document") }),
    "must be a list of {files, ...options}",
  )
);

const OPTIONS = {
  files: project("What to check when no path is named", list("PATH")),
  exclude: project("What never to check, even when named", list("GLOB")),
  formats: project("The formats that a folder's walk takes", {
    ...names("NAMES", FORMAT.schema),
    default: ["markdown"],
  }),
  baseline: project("The file that lists known failures", one("FILE")),
  "read-as": page("The format, whatever the ending", {
    ...FORMAT,
    default: undefined,
  }),
  blocks: page("Rules that give directives to blocks", {
    schema: rules,
    isList: true,
    addsUp: true,
  }),
  use: page("Bundled adapters whose prompts are read", {
    ...names("NAMES", bundled.schema),
    addsUp: true,
  }),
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
  isolate: page(
    "What shares interpreters",
    choice("document", "block", "folder"),
  ),
  home: page("Which home folder commands get", choice("real", "temp")),
  "file-base": block(
    "Which folder file and run use",
    choice("workdir", "shell"),
  ),
  sandbox: page("Run pages under bubblewrap", SWITCH),
  terminal: block("Run interpreters on a pseudo-terminal", SWITCH),
  answers: page("A list of {after, type} for hidden answers", {
    schema: answers,
    isList: true,
  }),
  setup: page(
    "A script for each adapter name, run when it starts",
    named(mapping(v.string(), text), "ADAPTER=SCRIPT"),
  ),
  // A document cannot bring back a command that the project forbids.
  skip: block("Regular expressions for commands that are never run", {
    ...list("REGEX", regex),
    addsUp: true,
  }),
  postgres: page(
    "The URL of a server for the page's scratch database, or private",
    one("URL"),
  ),
  match: block(
    "How output is compared",
    choice("normal", "exact", "words", "unordered", "ignore", "mdoctest"),
  ),
  stderr: block(
    "Whether standard error is compared",
    choice("merge", "ignore"),
  ),
  ellipsis: block("More spellings of the wildcard", list("TEXT")),
  varies: block("Kinds of values that may differ", {
    ...names("KINDS", kind),
    addsUp: true,
  }),
  "doctest-flags": block("Flags for every Python example", {
    ...names("NAMES", nonEmpty),
    addsUp: true,
  }),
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
  replace: block("A list of {pattern, with} that rewrites actual output", {
    schema: replacements,
    isList: true,
  }),
  prompt: block(
    "The literal text of the shell's prompt, or a list of them",
    one("TEXT", oneOrMore(nonEmpty)),
  ),
  cont: block("The literal text of its continuation prompt", one("TEXT")),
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
