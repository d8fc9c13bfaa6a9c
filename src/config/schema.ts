import * as v from "valibot";
import type { Adapter } from "../adapter/adapter.ts";
import { RehearseError } from "../model/errors.ts";
import { unknownName } from "../model/nearest.ts";
import type { DocumentOptions, Options } from "../model/options.ts";

export type Schema<Output> = v.GenericSchema<unknown, Output>;

export type KeyPath = readonly (string | number)[];

/** Says where the value under these keys was written, such as `rehearse.yaml:3:1`. */
export type Locate = (keys: KeyPath) => string;

export function isMapping(input: unknown): input is Record<string, unknown> {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

const FLAGS_ONLY = [
  "jobs",
  "fail-fast",
  "allow-empty",
  "reporter",
  "annotate",
  "color",
  "fix",
];

const MAPPING = "must be a mapping of names to values";

/** Names may be in any letter case, and one with no value counts as left out. */
function fields<Entries extends v.ObjectEntries>(
  kind: string,
  entries: Entries,
) {
  return v.pipe(
    v.custom<Record<string, unknown>>(isMapping, MAPPING),
    v.transform((input) =>
      Object.fromEntries(
        Object.entries(input)
          .filter(([name, value]) => value != null || !(name in entries))
          .map(([name, value]) => [name.toLowerCase(), value]),
      )
    ),
    v.strictObject(
      entries,
      ({ expected, input }) => {
        if (expected !== "never") return "is required";
        const name = String(input);
        return FLAGS_ONLY.includes(name)
          ? `${name} is a flag only: pass --${name}`
          : unknownName(kind, name, Object.keys(entries));
      },
    ),
  );
}

function option<Value extends v.GenericSchema>(
  description: string,
  schema: Value,
) {
  return v.optional(v.pipe(schema, v.description(description)));
}

function choice<const Names extends string[]>(...names: Names) {
  const message = `must be one of: ${names.join(", ")}`;
  return v.pipe(
    v.string(message),
    v.toLowerCase(),
    v.picklist(
      names,
      ({ input }) =>
        `${unknownName("value", String(input), names)} (it ${message})`,
    ),
  );
}

const text = v.pipe(
  v.union([v.string(), v.number(), v.boolean(), v.null()], "must be text"),
  v.transform((value) => String(value ?? "")),
  v.excludes("\0", "must not hold a NUL character"),
);
const name = v.pipe(text, v.nonEmpty("must not be empty"));

function regexFault(source: string): string | undefined {
  try {
    new RegExp(source);
  } catch (error) {
    return `is not a regular expression: ${String(error).split(": ").at(-1)}`;
  }
}

const regex = v.pipe(
  v.string("must be a regular expression"),
  v.nonEmpty("must not be empty"),
  v.check(
    (source) => !regexFault(source),
    ({ input }) => regexFault(input) ?? "",
  ),
);
const promptRegex = v.pipe(
  regex,
  v.check(
    (source) =>
      regexFault(source) !== undefined || !new RegExp(source).test(""),
    "matches empty text, so every line would be a command (write \\$ for a dollar sign)",
  ),
);

function oneOrMore(item: Schema<string>) {
  return v.union([v.array(item), item], "must be text or a list of texts");
}

function mapping<Value extends v.GenericSchema>(
  key: v.GenericSchema<string>,
  value: Value,
) {
  return v.pipe(
    v.custom<Record<string, unknown>>(isMapping, MAPPING),
    v.record(key, value),
  );
}

const SECONDS = "must be a number of seconds above 0";
const seconds = v.pipe(
  v.union([v.number(), v.string()], SECONDS),
  v.transform(Number),
  v.number(SECONDS),
  v.gtValue(0, SECONDS),
);

const variables = mapping(
  v.pipe(v.string(), v.regex(/^[^=\0]+$/, "is not a variable's name")),
  text,
);

const replacements = v.array(
  fields("field", { pattern: regex, with: v.optional(text, "") }),
  "must be a list of {pattern, with}",
);

const adapter = fields("adapter field", {
  name: option("What reports call it; under adapters, the key.", name),
  extends: option("The adapter that supplies the fields left out here.", name),
  command: option(
    "The program and its arguments.",
    v.pipe(
      v.array(text, "must be a list, such as [sqlite3, -batch]"),
      v.check(([program]) => Boolean(program), "must name a program"),
    ),
  ),
  env: option("Variables for this interpreter alone.", variables),
  init: option("Text sent once at the start; its output is dropped.", text),
  prompt: option("A regular expression for the prompt.", promptRegex),
  continuation: option("The same for a command's later lines.", promptRegex),
  complete: option(
    "A regular expression that a whole command satisfies.",
    v.lazy((input) =>
      typeof input === "function"
        ? v.custom<(command: string) => boolean>(() => true)
        : regex
    ),
  ),
  languages: option(
    "Fence tags; when given, the prompt counts only there.",
    v.array(v.pipe(name, v.toLowerCase()), "must be a list of fence tags"),
  ),
  send: option(
    "A template around each command.",
    v.pipe(
      v.string("must be text: put a template that starts with { in quotes"),
      v.regex(
        /\{command(:json|:sh|:hex)?\}/,
        "must hold {command}, {command:json}, {command:sh} or {command:hex}",
      ),
    ),
  ),
  sentinel: option(
    "A template that prints {marker}, a space and {status}.",
    v.pipe(text, v.includes("{marker}", "must hold {marker}")),
  ),
  status: option("The exit-code query put in place of {status}.", name),
  replace: option("Rewrites of this interpreter's output.", replacements),
  "startup-timeout": option("Seconds allowed for the first answer.", seconds),
});

const BLOCK = {
  shell: option("The adapter for shell prompts, or a path to a shell.", name),
  timeout: option("Seconds allowed for each command.", seconds),
  match: option(
    "How output is compared.",
    choice("normal", "exact", "unordered", "ignore", "mdoctest"),
  ),
  "exit-codes": option(
    "Which exit statuses are checked.",
    choice("documented", "strict", "ignore"),
  ),
  "undocumented-output": option(
    "With ignore, a command shown with no output need only succeed.",
    choice("fail", "ignore"),
  ),
  skip: option(
    "Regular expressions for commands that are never run.",
    oneOrMore(regex),
  ),
};

const DOCUMENT = {
  ...BLOCK,
  workdir: option(
    "Where commands run.",
    choice("auto", "here", "temp", "copy"),
  ),
  unread: option(
    "What to do about blocks that look like examples and are not read.",
    choice("warn", "fail", "ignore"),
  ),
  cwd: option("The folder that here and copy mean.", name),
  env: option("Variables added to the inherited environment.", variables),
  path: option("Folders put before PATH.", oneOrMore(name)),
  isolate: option(
    "With block, interpreters start afresh for each block.",
    choice("document", "block"),
  ),
  setup: option(
    "A script for each adapter name, run when it starts.",
    mapping(v.string(), text),
  ),
  replace: option("Rewrites of actual output.", replacements),
  postgres: option(
    "The URL of a server on which psql gets a scratch database.",
    name,
  ),
  adapters: option(
    "New adapters, and changes to built-in ones.",
    mapping(v.string(), adapter),
  ),
  compat: option(
    "Reads and runs documents as mdoctest does.",
    choice("mdoctest"),
  ),
  prompt: option("The literal text of the shell prompt.", name),
  cont: option("The literal text of the shell's continuation prompt.", name),
};

const PROJECT = {
  ...DOCUMENT,
  files: option(
    "Paths, folders or globs to check when none are named.",
    oneOrMore(name),
  ),
  exclude: option("Paths, folders or globs never to check.", oneOrMore(name)),
  overrides: option(
    "Options for some documents only.",
    v.array(
      fields("option", { files: oneOrMore(name), ...DOCUMENT }),
      "must be a list of {files, ...options}",
    ),
  ),
};

export const BLOCK_OPTIONS: readonly string[] = Object.keys(BLOCK);
export const DOCUMENT_OPTIONS: readonly string[] = Object.keys(DOCUMENT);

export const ADAPTER_SCHEMA: Schema<Adapter> = adapter;
export const DOCUMENT_SCHEMA: Schema<DocumentOptions> = fields(
  "option",
  DOCUMENT,
);
export const PROJECT_SCHEMA: Schema<Options> = fields("option", PROJECT);

/** Returns what the schema makes of the input, or throws its first fault, with the place. */
export function validate<Output>(
  schema: Schema<Output>,
  input: unknown,
  locate: Locate,
): Output {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  // A misspelt name also makes the right one missing; the misspelling says more.
  const isUnknown = ({ expected }: v.BaseIssue<unknown>) =>
    expected === "never";
  const issue = result.issues.find(isUnknown) ?? result.issues[0];
  const keys = issue.path?.map(({ key }) => key as string | number) ?? [];
  const subject = (isUnknown(issue) ? keys.slice(0, -1) : keys).join(".");
  const place = locate(keys);
  const parts = [place, place === `--${keys[0]}` ? "" : subject, issue.message];
  throw new RehearseError(parts.filter(Boolean).join(": "));
}
