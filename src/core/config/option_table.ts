import * as v from "valibot";
import { DEFAULT_SHELL, LANGUAGES } from "../../../shells/index.ts";
import type { BlockRule } from "../model/block_rule.ts";
import type { DocumentOptions, Options } from "../model/options.ts";
import { ADAPTER_SCHEMA } from "./adapter_schema.ts";
import { ruleSchema } from "./rule_schema.ts";
import {
  choice,
  commaList,
  fields,
  isMapping,
  mapping,
  nonEmpty,
  oneOrMore,
  regex,
  replacements,
  type Schema,
  seconds,
  switchOr,
  text,
  variables,
  yesOrNo,
} from "./schema.ts";

/** Where a name may stand, from the widest place. */
const LEVELS = ["project", "document", "block"] as const;

/** One option: all that validation, flags, help, directives, the JSON Schema and the manual know of it. */
export interface Option {
  readonly about: string;
  readonly schema: v.GenericSchema;
  /** The narrowest place that takes it. */
  readonly level: (typeof LEVELS)[number];
  readonly default?: unknown;
  /** How `--help` shows its value; absent if it has no flag. `NAME=VALUE` makes a mapping. */
  readonly flag?: string;
  /** Whether a comment may give its name alone, for true. */
  readonly isSwitch?: boolean;
  /** Whether it is a list, so that its flag may be repeated. */
  readonly isList?: boolean;
  /** Whether a level adds to the levels below it, rather than replacing them. */
  readonly addsUp?: boolean;
}

type OptionValue = Omit<Option, "about" | "level">;

function at(level: Option["level"]) {
  return (about: string, value: OptionValue): Option => ({
    about,
    level,
    ...value,
  });
}
const [project, page, block] = LEVELS.map(at);

const one = (
  flag: string,
  schema: v.GenericSchema = nonEmpty,
  initial?: unknown,
): OptionValue => ({ flag, schema, default: initial });
const list = (flag: string, item: Schema<string> = nonEmpty): OptionValue => ({
  flag,
  schema: oneOrMore(item),
  isList: true,
});
const named = (schema: v.GenericSchema, flag?: string): OptionValue => ({
  flag,
  schema,
  addsUp: true,
  default: {},
});

const names = (flag: string, item: v.GenericSchema): OptionValue => ({
  flag,
  schema: commaList(item),
  isList: true,
});
const SWITCH: OptionValue = {
  flag: "",
  schema: yesOrNo,
  default: false,
  isSwitch: true,
};

const FORMAT = choice("markdown", "rst", "asciidoc", "python", "jsdoc");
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
  v.array(ruleSchema(entriesOf(DIRECTIVES)), "must be a list of rules")
);
const overrides = v.lazy((): v.GenericSchema =>
  v.array(
    fields("option", {
      files: oneOrMore(nonEmpty),
      ...entriesOf(optionsAt("document")),
    }),
    "must be a list of {files, ...options}",
  )
);

const OPTIONS = {
  files: project(
    "Check these files, folders or globs when no path is given",
    list("PATH"),
  ),
  exclude: project(
    "Never check files that match these globs, even if they are named",
    list("GLOB"),
  ),
  formats: project(
    "Look for these formats in a folder, such as markdown,rst,python",
    {
      ...names("NAMES", FORMAT.schema),
      default: ["markdown"],
    },
  ),
  baseline: project(
    "Read known failures from this file; they do not fail the run",
    one("FILE"),
  ),
  "read-as": page("Read files in this format, whatever their names end with", {
    ...FORMAT,
    default: undefined,
  }),
  blocks: page(
    "Give directives to the blocks that each rule selects, without editing the page",
    {
      schema: rules,
      isList: true,
      addsUp: true,
    },
  ),
  use: page("Also run the transcripts of these REPLs, such as node,sqlite3", {
    ...names("NAMES", bundled.schema),
    addsUp: true,
  }),
  overrides: project(
    "Set options for some files only, as a list of {files, …options}",
    { schema: overrides },
  ),
  shell: block(
    "Run shell transcripts with this shell, such as zsh or /bin/dash",
    one("NAME", nonEmpty, DEFAULT_SHELL),
  ),
  timeout: block(
    "Stop a command after this many seconds",
    one("SECONDS", seconds, 30),
  ),
  workdir: page(
    "Run commands in a quick copy of the project (auto), in the page's real folder, in an empty one, or in a full copy",
    choice("auto", "here", "temp", "copy"),
  ),
  cwd: page(
    "Start commands in this folder instead of the page's own, unless workdir is temp",
    one("FOLDER"),
  ),
  env: page(
    "Set these environment variables for commands",
    named(variables, "NAME=VALUE"),
  ),
  path: page(
    "Look for programs in these folders before those on PATH",
    list("FOLDER"),
  ),
  isolate: page(
    "Start fresh interpreters this often",
    choice("document", "heading", "block", "folder"),
  ),
  home: page(
    "Give commands an empty temporary home folder, or your real one, which is the default under workdir: here",
    choice("temp", "real"),
  ),
  "file-base": block(
    "Write the files of file= and run blocks in the working folder, or in the shell's current one",
    choice("workdir", "shell"),
  ),
  sandbox: page("Run pages in a bubblewrap sandbox, with no network", SWITCH),
  terminal: block(
    "Run commands on a terminal, so that they can ask questions",
    SWITCH,
  ),
  answers: page(
    "Type answers that the page does not show, such as passwords, from a list of {after, type}",
    {
      schema: answers,
      isList: true,
    },
  ),
  setup: page(
    "Run a script whenever an adapter's interpreter starts, such as import math for python",
    named(mapping(v.string(), text), "ADAPTER=SCRIPT"),
  ),
  // A document cannot bring back a command that the project forbids.
  skip: block(
    "Never run commands that match these regular expressions; true skips the whole page",
    {
      ...list("REGEX", regex),
      schema: switchOr(oneOrMore(regex)),
      addsUp: true,
      isSwitch: true,
    },
  ),
  postgres: page(
    "Make each page's scratch database on the server at this URL; private starts a server even for a page with no SQL",
    one("URL"),
  ),
  match: block(
    "Choose how output is compared with the page",
    choice(
      "normal",
      "exact",
      "words",
      "unordered",
      "value",
      "ignore",
      "mdoctest",
    ),
  ),
  results: block(
    "Choose whether a pasted block's comment needs an arrow to be a result",
    choice("arrow", "plain"),
  ),
  stderr: block(
    "Compare standard error along with the output, or leave it out",
    choice("merge", "ignore"),
  ),
  ellipsis: block(
    "Read this text as a wildcard too, such as [snip]",
    list("TEXT"),
  ),
  varies: block(
    "Let these kinds of value differ from the page, such as hash,date",
    {
      ...names("KINDS", kind),
      addsUp: true,
    },
  ),
  "doctest-flags": block(
    "Apply these doctest flags to every Python example, such as NORMALIZE_WHITESPACE",
    {
      ...names("NAMES", nonEmpty),
      addsUp: true,
    },
  ),
  "exit-codes": block(
    "Choose which exit statuses are checked",
    choice("documented", "strict", "ignore"),
  ),
  "undocumented-output": block(
    "Choose what happens when a command prints, but the page shows no output",
    choice("fail", "ignore"),
  ),
  unread: page(
    "Choose what happens when a block looks like an example, but is not checked",
    choice("warn", "fail", "ignore"),
  ),
  replace: block(
    "Rewrite what commands print before it is compared, with a list of {pattern, with}",
    {
      schema: replacements,
      isList: true,
    },
  ),
  prompt: block(
    "Read this text as the shell's prompt, in place of the usual ones; a list gives several",
    one("TEXT", oneOrMore(nonEmpty)),
  ),
  cont: block(
    "Read this text as the prompt of a shell command's later lines",
    one("TEXT"),
  ),
  adapters: page(
    "Describe other interpreters, or change the built-in ones",
    named(mapping(v.string(), ADAPTER_SCHEMA)),
  ),
  compat: page(
    "Read pages as mdoctest does, or run >>> examples inside pytest",
    {
      ...choice("mdoctest", "pytest"),
      default: undefined,
    },
  ),
} satisfies Record<keyof Options, Option>;

const program = v.pipe(
  nonEmpty,
  v.check(
    (name) =>
      !/[<>=!^*|&;$]|(^|@)v?\d[\d.x]*\+?$/.test(name.replace(/\$\d/g, "x")),
    "takes the names of programs, with no version",
  ),
);
const TEXT: OptionValue = { schema: nonEmpty };

/** All that a comment or a rule can say about a block, by name. `BlockRule` says what each means. */
export const DIRECTIVES = new Map<string, OptionValue>([
  ...optionsAt("block"),
  ...Object.entries({
    reason: TEXT,
    requires: { schema: commaList(program), isList: true, addsUp: true },
    if: TEXT,
    session: TEXT,
    file: TEXT,
    source: TEXT,
    run: SWITCH,
    cmd: TEXT,
    ext: TEXT,
    paste: { schema: switchOr(nonEmpty), isSwitch: true },
    output: SWITCH,
    background: SWITCH,
    retry: { schema: seconds },
  }),
]);

/** The options that a place takes, by name. */
export function optionsAt(level: Option["level"]): Map<string, Option> {
  return new Map(
    Object.entries<Option>(OPTIONS).filter(([, option]) =>
      LEVELS.indexOf(option.level) >= LEVELS.indexOf(level)
    ),
  );
}

function entriesOf(rows: Map<string, OptionValue>): v.ObjectEntries {
  return Object.fromEntries(
    [...rows].map(([name, { schema }]) => [name, v.optional(schema)]),
  );
}

export const DOCUMENT_SCHEMA = fields(
  "option",
  entriesOf(optionsAt("document")),
) as Schema<DocumentOptions>;
export const PROJECT_SCHEMA = fields(
  "option",
  entriesOf(optionsAt("project")),
) as Schema<Options>;
export const DIRECTIVE_SCHEMA = fields(
  "directive",
  entriesOf(DIRECTIVES),
) as Schema<BlockRule>;
