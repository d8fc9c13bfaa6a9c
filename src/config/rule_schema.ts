import * as v from "valibot";
import {
  commaList,
  field,
  fields,
  nonEmpty,
  oneOrMore,
  regex,
  type Schema,
  seconds,
  text,
  yesOrNo,
} from "./schema.ts";

const SELECTORS = {
  tag: field("Selects by tag.", oneOrMore(v.pipe(text, v.toLowerCase()))),
  info: field("Selects by the whole info string.", regex),
  after: field("Selects by the paragraph just before the block.", regex),
  heading: field("Selects by any heading above the block.", regex),
  contains: field("Selects by the block's text.", regex),
};

/** True, false, or a value of another kind. */
function switchOr<Value>(other: Schema<Value>): Schema<boolean | Value> {
  return v.lazy((input) =>
    input === undefined
      ? v.union([yesOrNo, other])
      : /^(true|false|yes|no)$/i.test(String(input))
      ? yesOrNo
      : other
  );
}

/** The directives that are no options, and that a comment and a rule both take. */
export const DIRECTIVE_FIELDS = {
  reason: field("Why the block is skipped.", nonEmpty),
  requires: field(
    "Programs without which the block is skipped.",
    commaList(v.pipe(
      nonEmpty,
      v.check(
        (name) =>
          !/[<>=!^*|&;$]|(^|@)v?\d[\d.x]*\+?$/.test(name.replace(/\$\d/g, "x")),
        "takes the names of programs, with no version",
      ),
    )),
  ),
  if: field("A shell command without whose success it is skipped.", nonEmpty),
  session: field("The name of an interpreter of its own.", nonEmpty),
  file: field("Writes the block to this path.", nonEmpty),
  run: field("Runs it whole, as a program.", yesOrNo),
  cmd: field("The program for run.", nonEmpty),
  ext: field("The file's ending for run.", nonEmpty),
  paste: field("Sends it to a live interpreter.", switchOr(nonEmpty)),
  output: field("Makes it the output of the example before it.", yesOrNo),
  background: field("Leaves its last command running.", yesOrNo),
  retry: field("Seconds for which each command is repeated.", seconds),
};

/** A rule under `blocks`, given the options that a block takes. */
export function ruleSchema(options: v.ObjectEntries): v.GenericSchema {
  const isSelector = (name: string) => name in SELECTORS;
  return v.pipe(
    fields("selector or directive", {
      ...SELECTORS,
      ...options,
      ...DIRECTIVE_FIELDS,
      skip: field(
        "Skips it, or the commands that match.",
        switchOr(oneOrMore(regex)),
      ),
      setup: field("Makes it a setup.", switchOr(nonEmpty)),
      teardown: field("Makes it a teardown.", switchOr(nonEmpty)),
    }),
    v.check(
      (rule) => Object.keys(rule).some(isSelector),
      `a rule needs a selector: ${Object.keys(SELECTORS).join(", ")}`,
    ),
    v.check(
      (rule) => !Object.keys(rule).every(isSelector),
      "a rule needs a directive, such as skip: true",
    ),
  );
}
