import {
  combine,
  holdsDirective,
  overlay,
  parseDirective,
} from "../config/directive.ts";
import type { Surroundings } from "../config/rules.ts";
import type {
  Block,
  CodeBlock,
  Directive,
  TextBlock,
} from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import type { ReadContext } from "./context.ts";
import type { Heading } from "./steps.ts";

/** A code block, a table, or a comment that holds a script, with all that is said about it. */
export interface Entry {
  readonly block: CodeBlock | TextBlock;
  /** What the markup, the rules and the comments above it say, in rising strength. */
  readonly directive: Directive;
  /** The part of that which stands in comments. */
  readonly written?: Directive;
  readonly around?: Surroundings;
  /** The directive for one of its commands, if a rule selects that by `command`. */
  readonly directiveFor?: (command: string) => Directive | undefined;
  /** The same array for all the entries of a section. */
  readonly headings: readonly Heading[];
  /** Whether only blank lines and comments part it from the code block before it. */
  readonly isAdjacent: boolean;
}

/** For each code block, the tag of the next one that the reader sees under the same heading. */
function nextTagsOf(blocks: readonly Block[]): Map<Block, string | undefined> {
  const tags = new Map<Block, string | undefined>();
  let tag: string | undefined;
  for (const block of blocks.toReversed()) {
    if (block.kind === "heading") tag = undefined;
    if (block.kind !== "code") continue;
    tags.set(block, tag);
    if (block.implied?.script?.text === undefined) tag = block.language;
  }
  return tags;
}

/** Pairs each block with the directives above it and the rules that select it. */
export function* entriesOf(
  given: Iterable<Block>,
  { path, rules = [] }: ReadContext,
): Generator<Entry> {
  const blocks = [...given];
  const nextTags = nextTagsOf(rules.length > 0 ? blocks : []);
  const forCommands = rules.filter(({ isForCommands }) => isForCommands);
  let headings: readonly Heading[] = [];
  let paragraph: string | undefined;
  let written: Directive | undefined;
  let isAdjacent = false;
  const orphan = () =>
    new RehearseError(
      `${written?.place}: this directive needs a code block directly below it`,
    );

  function entryOf(block: CodeBlock, written: Directive | undefined): Entry {
    const around = {
      paragraph,
      headings: headings.map(({ text }) => text),
      nextTag: nextTags.get(block),
    };
    const directiveOf = (command?: string) => {
      let directive = block.implied;
      let isLeftOut = block.optIn !== undefined;
      for (const rule of rules) {
        const found = rule.apply(block, around, command);
        if (found) directive = overlay(directive, found);
        // With paste: false, a later rule takes the selection back.
        if (found && rule.optsIn && block.optIn) {
          isLeftOut = found.paste === false;
        }
      }
      if (written) return overlay(directive, written);
      return isLeftOut ? { ...directive, isLeftOut } : directive ?? {};
    };
    const directiveFor = (command: string) =>
      forCommands.some((rule) => rule.apply(block, around, command))
        ? directiveOf(command)
        : undefined;
    return {
      block,
      directive: directiveOf(),
      directiveFor: forCommands.length > 0 ? directiveFor : undefined,
      written,
      around,
      headings,
      isAdjacent,
    };
  }

  for (const block of blocks) {
    const fault = (cause: string) =>
      new RehearseError(`${path}:${block.line}: ${cause}`);
    if (block.kind === "code") {
      // Rules and directives pass over a stand-in, and a script that the reader does not see.
      if (
        block.implied &&
        (block.isStandIn || block.implied.script?.text !== undefined)
      ) {
        yield { block, directive: block.implied, headings, isAdjacent };
      } else {
        yield entryOf(block, written);
        [written, paragraph, isAdjacent] = [undefined, undefined, true];
      }
    } else if (block.kind === "comment") {
      const directive = parseDirective(block.text, `${path}:${block.line}`);
      if (directive?.script?.text) {
        yield { block, directive, headings, isAdjacent };
      } else if (directive) written = combine(written, directive);
    } else if (block.kind === "fault") throw fault(block.text);
    else if (block.kind === "break") isAdjacent = false;
    else {
      if (holdsDirective(block.text)) {
        throw fault("a directive must start its own line");
      }
      if (written) throw orphan();
      if (block.table) yield { block, directive: {}, headings, isAdjacent };
      isAdjacent = false;
      paragraph = block.kind === "prose" ? block.text : undefined;
      if (block.kind === "prose") continue;
      const { line, level = 1, text } = block;
      headings = [...headings.filter((above) => above.level < level), {
        line,
        level,
        text,
      }];
    }
  }
  if (written) throw orphan();
}
