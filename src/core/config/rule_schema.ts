import * as v from "valibot";
import {
  fields,
  nonEmpty,
  oneOrMore,
  optional,
  regex,
  switchOr,
  text,
} from "./schema.ts";

const tags = oneOrMore(v.pipe(text, v.toLowerCase()));

const SELECTORS = optional({
  tag: tags,
  "next-tag": tags,
  info: regex,
  after: oneOrMore(regex),
  heading: oneOrMore(regex),
  contains: oneOrMore(regex),
  command: oneOrMore(regex),
});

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
      ...optional({ setup: switchOr(nonEmpty), teardown: switchOr(nonEmpty) }),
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
