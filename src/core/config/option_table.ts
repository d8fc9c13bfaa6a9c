import * as v from "valibot";
import { DEFAULT_SHELL, LANGUAGES } from "../../../shells/index.ts";
import type { BlockRule } from "../model/block_rule.ts";
import type { Options } from "../model/options.ts";
import { adapterSchema } from "./adapter_schema.ts";
import {
  choice,
  commaList,
  either,
  fields,
  isMapping,
  mapping,
  nonEmpty,
  oneOrMore,
  optional,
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

/** How an option or a directive is written. The comment on its public type describes it. */
interface OptionValue {
  readonly schema: v.GenericSchema;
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

export interface Option extends OptionValue {
  /** The narrowest place that takes it. */
  readonly level: (typeof LEVELS)[number];
}

const [project, page, block] = LEVELS.map(
  (level) => (value: OptionValue, changes?: Partial<OptionValue>): Option => ({
    level,
    ...value,
    ...changes,
  }),
);

const one = (flag: string, schema: v.GenericSchema = nonEmpty) => ({
  flag,
  schema,
});
const list = (schema: v.GenericSchema, flag?: string) => ({
  schema,
  flag,
  isList: true,
});
const named = (schema: v.GenericSchema, flag?: string) => ({
  schema,
  flag,
  addsUp: true,
  default: {},
});

const ADDS_UP = { addsUp: true };
const NO_DEFAULT = { default: undefined };
const SWITCH: OptionValue = {
  flag: "",
  schema: yesOrNo,
  default: false,
  isSwitch: true,
};

const FORMAT = choice("markdown", "rst", "asciidoc", "python", "jsdoc");
const KIND = choice("hash", "uuid", "date", "duration", "path", "float").schema;
const OWN_KIND = fields("field", { pattern: regex, id: v.optional(yesOrNo) });
const kind = either(isMapping, OWN_KIND, KIND);
const texts = oneOrMore(nonEmpty);
const bundled = choice(
  ...LANGUAGES.filter((each) => each.isOptIn).map((each) => each.name),
);
const answers = v.array(
  fields("field", { after: nonEmpty, type: text }),
  "must be a list of {after, type}",
);
const rules = v.lazy((): v.GenericSchema =>
  v.array(ruleSchema(), "must be a list of rules")
);
const overrides = v.lazy((): v.GenericSchema =>
  v.array(
    fields("option", {
      files: texts,
      ...entriesOf(optionsAt("document")),
    }),
    "must be a list of {files, ...options}",
  )
);

const OPTIONS = {
  files: project(list(texts, "PATH")),
  exclude: project(list(texts, "GLOB")),
  formats: project(list(commaList(FORMAT.schema), "NAMES"), {
    default: ["markdown"],
  }),
  baseline: project(one("FILE")),
  "read-as": page(FORMAT, NO_DEFAULT),
  blocks: page(list(rules), ADDS_UP),
  use: page(list(commaList(bundled.schema), "NAMES"), ADDS_UP),
  overrides: project({ schema: overrides }),
  shell: block(one("NAME"), { default: DEFAULT_SHELL }),
  timeout: block(one("SECONDS", seconds), { default: 30 }),
  workdir: page(choice("auto", "here", "temp", "copy")),
  cwd: page(one("FOLDER")),
  env: page(named(variables, "NAME=VALUE")),
  path: page(list(texts, "FOLDER")),
  isolate: page(choice("document", "heading", "block", "folder")),
  home: page(choice("temp", "real")),
  "file-base": block(choice("workdir", "shell")),
  sandbox: page(SWITCH),
  terminal: block(SWITCH),
  answers: page(list(answers)),
  setup: page(named(mapping(v.string(), text), "ADAPTER=SCRIPT")),
  // A document cannot bring back a command that the project forbids.
  skip: block(list(switchOr(oneOrMore(regex)), "REGEX"), {
    addsUp: true,
    isSwitch: true,
  }),
  postgres: page(one("URL")),
  match: block(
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
  results: block(choice("arrow", "plain")),
  stderr: block(choice("merge", "ignore")),
  ellipsis: block(list(texts, "TEXT")),
  varies: block(list(commaList(kind), "KINDS"), ADDS_UP),
  "doctest-flags": block(list(commaList(nonEmpty), "NAMES"), ADDS_UP),
  "exit-codes": block(choice("documented", "strict", "ignore")),
  "undocumented-output": block(choice("fail", "ignore")),
  unread: page(choice("warn", "fail", "ignore")),
  replace: block(list(replacements)),
  prompt: block(one("TEXT", texts)),
  cont: block(one("TEXT")),
  adapters: page(named(v.lazy(() => mapping(v.string(), adapterSchema())))),
  compat: page(choice("mdoctest", "pytest"), NO_DEFAULT),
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
    requires: { ...list(commaList(program)), ...ADDS_UP },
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

/** The schema of all that a level takes. `Options` describes what it gives. */
export function schemaAt(level: Option["level"]): Schema<Options> {
  return fields("option", entriesOf(optionsAt(level))) as Schema<Options>;
}

export function directiveSchema(): Schema<BlockRule> {
  return fields("directive", entriesOf(DIRECTIVES)) as Schema<BlockRule>;
}

/** These say how a block is cut into commands, so they cannot go to one of them. */
const FOR_WHOLE_BLOCKS =
  /^(prompt|cont|shell|paste|results|output|run|cmd|ext|setup|teardown|source)$/;

function misplacedIn(rule: object): string | undefined {
  return "command" in rule
    ? Object.keys(rule).find((name) => FOR_WHOLE_BLOCKS.test(name))
    : undefined;
}

/** A rule under `blocks`: selectors, and the directives that a comment takes. */
function ruleSchema(): v.GenericSchema {
  const tags = oneOrMore(v.pipe(text, v.toLowerCase()));
  const selectors = optional({
    tag: tags,
    "next-tag": tags,
    info: regex,
    after: oneOrMore(regex),
    heading: oneOrMore(regex),
    contains: oneOrMore(regex),
    command: oneOrMore(regex),
  });
  const isSelector = (name: string) => name in selectors;
  return v.pipe(
    fields("selector or directive", {
      ...selectors,
      ...entriesOf(DIRECTIVES),
      ...optional({ setup: switchOr(nonEmpty), teardown: switchOr(nonEmpty) }),
    }),
    v.check(
      (rule) => Object.keys(rule).some(isSelector),
      `a rule needs a selector: ${Object.keys(selectors).join(", ")}`,
    ),
    v.check(
      (rule) => !Object.keys(rule).every(isSelector),
      "a rule needs a directive, such as skip: true",
    ),
    v.check(
      (rule) => !misplacedIn(rule),
      ({ input }) =>
        `${
          misplacedIn(input)
        } applies to a whole block: select it with contains, not command`,
    ),
  );
}
