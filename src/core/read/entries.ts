import {
  combine,
  holdsDirective,
  parseDirective,
} from "../config/directive.ts";
import {
  type Block,
  blocksIn,
  type ExampleGroup,
  plainBlock,
  type TextBlock,
} from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { faultAt, type PageEntry, type ReadContext } from "./context.ts";
import type { Draft, Heading } from "./steps.ts";

const ORPHAN = "this directive needs a code block directly below it";

/** Whether the format has found a code block inside the paragraph, such as a `<pre>`, which then speaks for it. */
function holds({ line, text }: TextBlock, next: Block | undefined): boolean {
  return next?.kind === "code" && next.line >= line &&
    next.line < line + text.split("\n").length;
}

/** Pairs each block with the comments above it. A script in a comment, or the setup of a group, gets a block of its own. */
export function entriesOf(
  groups: readonly ExampleGroup[],
  page: ReadContext,
): PageEntry[] {
  const blocks = blocksIn(groups);
  const setups = new Map(groups.map(({ blocks, setup }) => [blocks[0], setup]));
  const entries: PageEntry[] = [];
  let headings: readonly Heading[] = [];
  let group: PageEntry["group"];
  /** The surroundings of the code block that waits for the tag of the next one under their heading. */
  let waiting: Draft<PageEntry["around"]>;
  let paragraph: string | undefined;
  let above: { written: Directive; place: string } | undefined;
  let isAdjacent = false;

  /** Rules and comments pass over a block that is given no surroundings. */
  function add(block: Block, around?: PageEntry["around"]): void {
    const place = `${page.path}:${block.line}`;
    const entry = { page, block, around, place, headings, group, isAdjacent };
    entries.push(around && above ? { ...entry, ...above } : entry);
  }

  function addScript(line: number, implied: Directive): void {
    add(Object.assign(plainBlock(line), { implied }));
  }

  blocks.forEach((block, at) => {
    const { kind, line } = block;
    const place = `${page.path}:${line}`;
    const setup = setups.get(block);
    group = setup ?? group;
    if (setup && !page.settings.skip.includes(true)) {
      const { session, adapter, text, title } = setup;
      const script = { stage: "setup", adapter, text, title } as const;
      addScript(setup.line, { session, roles: { script } });
    }
    if (kind === "code") {
      // A block that only holds a script for another tool is not shown to the reader.
      if (block.implied?.roles?.script?.text !== undefined) return add(block);
      if (waiting) waiting.nextTag ??= block.language;
      if (block.isStandIn) return add(block);
      waiting = { paragraph, headings: headings.map(({ text }) => text) };
      add(block, waiting);
      above = paragraph = undefined;
      isAdjacent = true;
    } else if (kind === "comment") {
      const directive = parseDirective(block.text, place);
      if (directive?.roles?.script?.text) addScript(line, directive);
      else if (directive) {
        above = { written: combine(above?.written, directive, place), place };
      }
    } else if (kind === "break") isAdjacent = false;
    else {
      const { text, level = 1 } = block;
      if (kind === "fault") throw faultAt(place, text);
      if (holdsDirective(text)) {
        throw faultAt(place, "a directive must start its own line");
      }
      if (above) throw faultAt(above.place, ORPHAN);
      if (block.table || !holds(block, blocks[at + 1])) add(block);
      isAdjacent = false;
      paragraph = kind === "prose" ? text : undefined;
      if (kind === "prose") return;
      waiting = undefined;
      const outer = headings.filter((each) => each.level < level);
      headings = [...outer, { line, level, text }];
    }
  });
  if (above) throw faultAt(above.place, ORPHAN);
  return entries;
}
