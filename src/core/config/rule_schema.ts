import * as v from "valibot";
import {
  field,
  fields,
  nonEmpty,
  oneOrMore,
  regex,
  switchOr,
  text,
} from "./schema.ts";

const tags = oneOrMore(v.pipe(text, v.toLowerCase()));

const SELECTORS = {
  tag: field("Selects by tag.", tags),
  "next-tag": field(
    "Selects by the tag of the next block under the same heading.",
    tags,
  ),
  info: field("Selects by the whole info string.", regex),
  after: field(
    "Selects by the paragraph just before the block.",
    oneOrMore(regex),
  ),
  heading: field("Selects by any heading above the block.", oneOrMore(regex)),
  contains: field("Selects by the block's text.", oneOrMore(regex)),
  command: field("Selects single commands by their text.", oneOrMore(regex)),
};

/** These say how a block is cut into commands, so they cannot go to one of them. */
const FOR_WHOLE_BLOCKS =
  /^(prompt|cont|shell|paste|results|output|run|cmd|ext|setup|teardown|source)$/;

function misplacedIn(rule: object): string | undefined {
  return "command" in rule
    ? Object.keys(rule).find((name) => FOR_WHOLE_BLOCKS.test(name))
    : undefined;
}

/** A rule under `blocks`, given the directives that a comment takes. */
export function ruleSchema(directives: v.ObjectEntries): v.GenericSchema {
  const isSelector = (name: string) => name in SELECTORS;
  return v.pipe(
    fields("selector or directive", {
      ...SELECTORS,
      ...directives,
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
    v.check(
      (rule) => !misplacedIn(rule),
      ({ input }) =>
        `${
          misplacedIn(input)
        } applies to a whole block: select it with contains, not command`,
    ),
  );
}
