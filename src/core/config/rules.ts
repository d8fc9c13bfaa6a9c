import { search } from "../match/user_pattern.ts";
import type { BlockRule } from "../model/block_rule.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { shellQuote } from "../os/quote.ts";
import { directiveFrom } from "./directive.ts";
import type { Layer } from "./layer.ts";
import { listOf } from "./settings.ts";

/** What a rule may know about a block besides the block itself. */
export interface Surroundings {
  /** The source of the paragraph just before it, if there is one. */
  readonly paragraph?: string;
  readonly headings: readonly string[];
  /** The tag of the next code block under the same heading, if there is one. */
  readonly nextTag?: string;
}

/** One entry of the option `blocks`. */
export interface Rule {
  /** Where it was written. */
  readonly place: string;
  /** Whether it names a kind of block, or says how to read one, and so makes an opt-in block run. */
  readonly optsIn?: boolean;
  /** Whether it selects single commands. */
  readonly isForCommands: boolean;
  /** What it says about the block, or about this command in it, if its selectors hold. */
  apply(
    block: CodeBlock,
    around: Surroundings,
    command?: string,
  ): Directive | undefined;
}

const OPTING_IN = "tag info prompt shell paste run file source setup teardown"
  .split(
    " ",
  );

/** A value goes into a command as one word, whatever it holds. */
const QUOTING: Record<string, (text: string) => string> = {
  file: String,
  source: String,
  session: String,
  reason: String,
  ext: String,
  cmd: shellQuote,
  if: shellQuote,
};

function withGroups(
  said: BlockRule,
  groups: readonly string[],
): BlockRule {
  const fill = (name: string, value: unknown) =>
    name in QUOTING
      ? String(value).replace(
        /\$([1-9])/g,
        (whole, n) => n in groups ? QUOTING[name](groups[n] ?? "") : whole,
      )
      : value;
  return Object.fromEntries(
    Object.entries(said).map(([name, value]) => [name, fill(name, value)]),
  );
}

/** Makes a search for any of a selector's patterns. With no selector it always succeeds. */
function finderFor(
  sources: string | readonly string[] | undefined,
  flags: string,
  place: string,
): (text: string | undefined) => readonly string[] | undefined {
  if (sources === undefined) return () => [];
  const patterns = listOf(sources).map((source) => new RegExp(source, flags));
  return (text) => {
    for (const pattern of patterns) {
      const found = search(pattern, text, place);
      if (found) return found;
    }
  };
}

/** Whether a tag is one that a selector lists. With no selector, any will do. */
function allows(tags: BlockRule["tag"], tag: string | undefined): boolean {
  return tags === undefined || listOf(tags).some((each) => each === tag);
}

export function compileRule(written: BlockRule, place: string): Rule {
  const { tag, "next-tag": next, ...others } = written;
  const { info, after, heading, contains, command, ...rest } = others;
  const directive = directiveFrom(rest);
  const [inInfo, inParagraph, inHeading] = [info, after, heading].map((
    source,
  ) => finderFor(source, "", place));
  const [inText, inCommand] = [contains, command].map((sources) =>
    finderFor(sources, "m", place)
  );

  return {
    place,
    optsIn: OPTING_IN.some((name) => name in written),
    isForCommands: command !== undefined,
    apply(block, { paragraph, headings, nextTag }, text) {
      if (!allows(tag, block.language) || !allows(next, nextTag)) {
        return undefined;
      }
      const ofCommand = inCommand(text);
      if (!ofCommand || (heading && !headings.some(inHeading))) {
        return undefined;
      }
      const ofParagraph = inParagraph(paragraph);
      const ofInfo = ofParagraph && inInfo(block.info ?? block.language);
      if (!ofInfo || (contains && !inText(block.lines.join("\n")))) {
        return undefined;
      }
      const groups = [ofCommand, ofParagraph, ofInfo].find(({ length }) =>
        length > 1
      );
      return groups ? directiveFrom(withGroups(rest, groups)) : directive;
    },
  };
}

const compiled = new WeakMap<Layer, Rule[]>();

/** A level's rules, the same objects for every document. */
export function rulesOf(layer: Layer): Rule[] {
  const rules = compiled.get(layer) ??
    (layer.options.blocks ?? []).map((rule, at) =>
      compileRule(
        rule,
        layer.locate(["blocks", at]).replace(/(:\d+):\d+$/, "$1"),
      )
    );
  compiled.set(layer, rules);
  return rules;
}
