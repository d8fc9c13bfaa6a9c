import * as v from "valibot";
import { RehearseError } from "../model/errors.ts";
import { unknownName } from "../model/nearest.ts";
import { OWN_FLAGS } from "./flags.ts";

export type Schema<Output> = v.GenericSchema<unknown, Output>;

export type KeyPath = readonly (string | number)[];

/** Says where the value under these keys was written, such as `rehearse.yaml:3:1`. */
export type Locate = (keys: KeyPath) => string;

export function isMapping(input: unknown): input is Record<string, unknown> {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

const MAPPING = "must be a mapping of names to values";

/** Names may be in any letter case, and one with no value counts as left out. */
export function fields<Entries extends v.ObjectEntries>(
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
    v.strictObject(entries, ({ expected, input }) => {
      if (expected !== "never") return "is required";
      const name = String(input);
      return Object.hasOwn(OWN_FLAGS, name)
        ? `${name} is a flag only: pass --${name}`
        : unknownName(kind, name, Object.keys(entries));
    }),
  );
}

export function optional<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.partial(v.object(entries)).entries;
}

/** The parts of an option's row for a choice of names; the first is the default. */
export function choice(...names: string[]) {
  const message = `must be one of: ${names.join(", ")}`;
  const schema = v.pipe(
    v.string(message),
    v.toLowerCase(),
    v.picklist(
      names,
      ({ input }) =>
        `${unknownName("value", String(input), names)} (it ${message})`,
    ),
  );
  return { schema, flag: names.join("|"), default: names[0] };
}

export const text = v.pipe(
  v.union([v.string(), v.number(), v.boolean(), v.null()], "must be text"),
  v.transform((value) => String(value ?? "")),
  v.excludes("\0", "must not hold a NUL character"),
);
export const nonEmpty = v.pipe(text, v.nonEmpty("must not be empty"));

export const regex = v.pipe(
  v.string("must be a regular expression"),
  v.nonEmpty("must not be empty"),
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      new RegExp(String(dataset.value));
    } catch (error) {
      const cause = String(error).split(": ").at(-1);
      addIssue({ message: `is not a regular expression: ${cause}` });
    }
  }),
);
export const promptRegex = v.pipe(
  regex,
  v.check(
    (source) => !v.is(regex, source) || !new RegExp(source).test(""),
    "matches empty text, so every line would be a command (write \\$ for a dollar sign)",
  ),
);

export function oneOrMore(item: Schema<string>) {
  return v.union([v.array(item), item], "must be text or a list of texts");
}

export const yesOrNo = v.pipe(
  v.union([v.boolean(), v.string()], "must be true or false"),
  v.transform((value) => String(value).toLowerCase()),
  v.picklist(
    ["true", "false", "yes", "no", "on", "off"],
    "must be true or false",
  ),
  v.transform((value) => ["true", "yes", "on"].includes(value)),
  v.boolean(),
);

/** A union whose faults are those of the one member that the input is meant for. The JSON Schema gives no input, and gets both. */
export function either<First, Second>(
  isFirst: (input: unknown) => boolean,
  first: Schema<First>,
  second: Schema<Second>,
): Schema<First | Second> {
  return v.lazy((input) => {
    if (input === undefined) return v.union([first, second]);
    return isFirst(input) ? first : second;
  });
}

/** True, false, or a value of another kind. */
export function switchOr<Value>(other: Schema<Value>): Schema<boolean | Value> {
  const isSwitch = (input: unknown) =>
    !Array.isArray(input) && /^(true|false|yes|no)$/i.test(String(input));
  return either(isSwitch, yesOrNo, other);
}

/** A list, which a flag or a directive gives as text with commas. */
export function commaList<Item extends v.GenericSchema>(item: Item) {
  const split = (each: unknown) =>
    typeof each === "string" ? each.split(/[\s,]+/).filter(Boolean) : [each];
  return v.pipe(
    v.unknown(),
    v.transform((input) => [input].flat().flatMap(split)),
    v.array(item),
  );
}

export function mapping<Value extends v.GenericSchema>(
  key: v.GenericSchema<string>,
  value: Value,
) {
  return v.pipe(
    v.custom<Record<string, unknown>>(isMapping, MAPPING),
    v.record(key, value),
  );
}

const SECONDS = "must be a number of seconds above 0";
export const seconds = v.pipe(
  v.union([v.number(), v.string()], SECONDS),
  v.transform(Number),
  v.number(SECONDS),
  v.gtValue(0, SECONDS),
);

export const variables = mapping(
  v.pipe(v.string(), v.regex(/^[^=\0]+$/, "is not a variable's name")),
  text,
);

export const replacements = v.array(
  fields("field", { pattern: regex, with: v.optional(text, "") }),
  "must be a list of {pattern, with}",
);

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
