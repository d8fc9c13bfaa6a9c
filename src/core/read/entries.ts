import {
  combine,
  holdsDirective,
  overlay,
  parseDirective,
} from "../config/directive.ts";
import type { Rule, Surroundings } from "../config/rules.ts";
import {
  type Block,
  blocksIn,
  type CodeBlock,
  type ExampleGroup,
  type GroupSetup,
  type TextBlock,
} from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { RehearseError } from "../model/errors.ts";
import type { Heading } from "./steps.ts";

/** A code block, a paragraph, a heading, or a comment that holds a script, with all that is said about it. */
export interface PageEntry {
  readonly block: CodeBlock | TextBlock;
  /** What the markup, the rules and the comments above it say, in rising strength. */
  readonly directive: Directive;
  /** The places of the rules that went into that. */
  readonly rules: readonly string[];
  /** Where an error in it is reported: at its last comment, or else at the block. */
  readonly place: string;
  /** The part of its directive that a person wrote in comments above it. */
  readonly written?: Directive;
  /** Whether the block is opt-in, and nothing selects it. */
  readonly isLeftOut?: boolean;
  readonly around?: Surroundings;
  /** What is said about one of its commands, if a rule selects that by `command`. */
  readonly entryFor?: (command: string) => PageEntry | undefined;
  /** The same array for all the entries of a section. */
  readonly headings: readonly Heading[];
  readonly group?: GroupSetup;
  /** Whether only blank lines and comments part it from the code block before it. */
  readonly isAdjacent: boolean;
}

/** Whether the block only holds a script for another tool, which the reader does not see. */
function isHiddenScript({ implied }: CodeBlock): boolean {
  return implied?.roles?.script?.text !== undefined;
}

/** Whether the format has found a code block inside the paragraph, such as a `<pre>`, which then speaks for it. */
function holds({ line, text }: TextBlock, next: Block | undefined): boolean {
  return next?.kind === "code" && next.line >= line &&
    next.line < line + text.split("\n").length;
}

/** For each code block, the tag of the next one that the reader sees under the same heading. */
function nextTagsOf(blocks: readonly Block[]): Map<Block, string | undefined> {
  const tags = new Map<Block, string | undefined>();
  let tag: string | undefined;
  for (const block of blocks.toReversed()) {
    if (block.kind === "heading") tag = undefined;
    if (block.kind !== "code") continue;
    tags.set(block, tag);
    if (!isHiddenScript(block)) tag = block.language;
  }
  return tags;
}

/** Pairs each block with the directives above it and the rules that select it. */
export function* entriesOf(
  groups: readonly ExampleGroup[],
  { path, rules = [] }: { path: string; rules?: readonly Rule[] },
): Generator<PageEntry> {
  const blocks = blocksIn(groups);
  const setups = new Map(groups.map(({ blocks, setup }) => [blocks[0], setup]));
  const nextTags = nextTagsOf(rules.length > 0 ? blocks : []);
  const forCommands = rules.filter(({ isForCommands }) => isForCommands);
  let headings: readonly Heading[] = [];
  let group: GroupSetup | undefined;
  let paragraph: string | undefined;
  let written: Directive | undefined;
  let writtenAt = "";
  let isAdjacent = false;
  const orphan = () =>
    new RehearseError(
      `${writtenAt}: this directive needs a code block directly below it`,
    );

  /** For a block that rules and comments pass over. */
  function bareEntry(block: Block, directive: Directive = {}): PageEntry {
    const place = `${path}:${block.line}`;
    return { block, directive, rules: [], place, headings, group, isAdjacent };
  }

  function entryOf(block: CodeBlock, written?: Directive): PageEntry {
    const around = {
      paragraph,
      headings: headings.map(({ text }) => text),
      nextTag: nextTags.get(block),
    };
    const bare = { ...bareEntry(block), ...written && { place: writtenAt } };
    function underRules(command?: string): PageEntry {
      let directive = block.implied ?? {};
      let isLeftOut = block.optIn !== undefined && !written;
      const used: string[] = [];
      for (const rule of rules) {
        const found = rule.apply(block, around, command);
        if (!found) continue;
        directive = overlay(directive, found, "rule");
        used.push(rule.place);
        // With paste: false, a later rule takes the selection back.
        if (rule.optsIn && block.optIn && !written) {
          isLeftOut = found.roles?.paste === false;
        }
      }
      if (written) directive = overlay(directive, written, "comment");
      return { ...bare, directive, rules: used, written, isLeftOut, around };
    }
    const entryFor = (command: string) =>
      forCommands.some((rule) => rule.apply(block, around, command))
        ? underRules(command)
        : undefined;
    return { ...underRules(), entryFor };
  }

  for (const [at, block] of blocks.entries()) {
    group = setups.get(block) ?? group;
    const place = `${path}:${block.line}`;
    const fault = (cause: string) => new RehearseError(`${place}: ${cause}`);
    if (block.kind === "code") {
      if (block.isStandIn || isHiddenScript(block)) {
        yield bareEntry(block, block.implied);
      } else {
        yield entryOf(block, written);
        [written, paragraph, isAdjacent] = [undefined, undefined, true];
      }
    } else if (block.kind === "comment") {
      const directive = parseDirective(block.text, place);
      if (directive?.roles?.script?.text) yield bareEntry(block, directive);
      else if (directive) {
        [written, writtenAt] = [combine(written, directive, place), place];
      }
    } else if (block.kind === "fault") throw fault(block.text);
    else if (block.kind === "break") isAdjacent = false;
    else {
      if (holdsDirective(block.text)) {
        throw fault("a directive must start its own line");
      }
      if (written) throw orphan();
      if (block.table || !holds(block, blocks[at + 1])) yield bareEntry(block);
      isAdjacent = false;
      paragraph = block.kind === "prose" ? block.text : undefined;
      if (block.kind === "prose") continue;
      const { line, level = 1, text } = block;
      const above = headings.filter((each) => each.level < level);
      headings = [...above, { line, level, text }];
    }
  }
  if (written) throw orphan();
}
