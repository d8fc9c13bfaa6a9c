import { search } from "../match/user_pattern.ts";
import type { BlockRule } from "../model/block_rule.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { shellQuote } from "../os/quote.ts";
import { directiveFrom } from "./directive.ts";
import type { Layer } from "./layer.ts";
import { listOf, mapValues } from "./settings.ts";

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

const OPTS_IN =
  /^(tag|info|prompt|shell|paste|run|file|source|setup|teardown)$/;
const TAKES_GROUPS = /^(file|source|session|reason|ext|cmd|if)$/;
/** A group goes into a command as one word, whatever it holds. */
const IS_COMMAND = /^(cmd|if)$/;

/** Puts the groups in place of `$1` and its like. */
function withGroups(said: BlockRule, groups: readonly string[]): BlockRule {
  return mapValues({ ...said }, (value, name) => {
    if (!TAKES_GROUPS.test(name)) return value;
    const quote = IS_COMMAND.test(name) ? shellQuote : String;
    const fill = (whole: string, n: number) =>
      n in groups ? quote(groups[n] ?? "") : whole;
    return String(value).replace(/\$([1-9])/g, fill);
  });
}

/** Whether a tag is one that a selector lists. With no selector, any will do. */
function allows(tags: BlockRule["tag"], tag: string | undefined): boolean {
  return tags === undefined || listOf(tags).some((each) => each === tag);
}

export function compileRule(written: BlockRule, place: string): Rule {
  const { tag, "next-tag": next, ...others } = written;
  const { info, after, heading, contains, command, ...rest } = others;
  const directive = directiveFrom(rest);
  /** The groups of the first of a selector's patterns that is found. With no selector it always succeeds. */
  function find(selector: BlockRule["after"], text?: string, flags = "") {
    if (selector === undefined) return [];
    for (const source of listOf(selector)) {
      const found = search(new RegExp(source, flags), text, place);
      if (found) return found;
    }
  }

  return {
    place,
    optsIn: Object.keys(written).some((name) => OPTS_IN.test(name)),
    isForCommands: command !== undefined,
    apply(block, { paragraph, headings, nextTag }, text) {
      if (!allows(tag, block.language) || !allows(next, nextTag)) return;
      if (heading && !headings.some((each) => find(heading, each))) return;
      const ofCommand = find(command, text, "m");
      const ofParagraph = ofCommand && find(after, paragraph);
      const ofInfo = ofParagraph && find(info, block.info ?? block.language);
      if (!ofInfo) return;
      if (contains && !find(contains, block.lines.join("\n"), "m")) return;
      const groups = [ofCommand, ofParagraph, ofInfo].find((each) =>
        each.length > 1
      );
      return groups ? directiveFrom(withGroups(rest, groups)) : directive;
    },
  };
}

export function rulesOf({ options: { blocks = [] }, locate }: Layer): Rule[] {
  // A rule is known by its line, without the column.
  return blocks.map((rule, at) =>
    compileRule(rule, locate(["blocks", at]).replace(/(:\d+):\d+$/, "$1"))
  );
}
