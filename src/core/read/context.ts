import type { ResolvedAdapter } from "../adapter/adapter.ts";
import { type Adapters, shellNamed } from "../config/adapters.ts";
import { overlay } from "../config/directive.ts";
import type { Rule, Surroundings } from "../config/rules.ts";
import { type Settings, withLayer } from "../config/settings.ts";
import type { Block, CodeBlock } from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { RehearseError } from "../model/errors.ts";
import type { DocumentOptions } from "../model/options.ts";
import type { Source } from "../model/source.ts";
import type { Opening, Scope, Step } from "./steps.ts";

/** How another tool reads and runs a page, as changes to each stage's own result. */
export interface Profile {
  /** Options that lie under the user's own. */
  readonly preset?: DocumentOptions;
  /** Whether `workdir: auto` means the real folder, and not a copy. */
  readonly worksInPlace?: boolean;
  /** The variables that its interpreters start from. */
  environment?(): Readonly<Record<string, string>>;
  adapter(builtIn: ResolvedAdapter, settings: Settings): ResolvedAdapter;
  /** Puts the other tool's markup into our terms. */
  blocks(blocks: readonly Block[], context: ReadContext): Iterable<Block>;
  steps(steps: readonly Step[], context: ReadContext): Step[];
  /** Whether a setup prepares only the blocks of its own interpreter, under `isolate`. */
  readonly keepsSetupsApart?: boolean;
  /** The folder of an interpreter that a document with these steps may share with others, as modules do. */
  sharedFolder?(steps: readonly Step[], settings: Settings): string | undefined;
  /**
   * Given if the other tool chooses the blocks that run: the steps of one that has no directive of ours.
   * `usual` gives ours, or those of another opening.
   */
  stepsOf?(
    block: CodeBlock,
    scope: BlockContext,
    usual: (opening?: Opening) => Step[],
  ): Step[];
}

/** What a document is read with. */
export interface ReadContext {
  readonly path: string;
  readonly source: Source;
  readonly settings: Settings;
  readonly adapters: Adapters;
  readonly profile?: Profile;
  readonly rules?: readonly Rule[];
}

/** A code block, a paragraph or a heading, and where it stands on its page. */
export interface PageEntry extends Pick<Scope, "headings" | "group"> {
  readonly page: ReadContext;
  readonly block: Block;
  /** What a person wrote in comments above it. */
  readonly written?: Directive;
  /** Where an error in it is reported: at its last comment, or else at the block. */
  readonly place: string;
  /** Given if rules may select it. */
  readonly around?: Surroundings;
  /** Whether only blank lines and comments part it from the code block before it. */
  readonly isAdjacent: boolean;
}

/** A block's scope, and what its prompts may belong to. */
export interface BlockContext extends Scope {
  readonly adapters: Adapters;
  readonly entry: PageEntry;
  /** What the markup, the rules and the comments above it say, in rising strength. */
  readonly directive: Directive;
  /** Whether the block is opt-in, and nothing selects it. */
  readonly isLeftOut: boolean;
}

/** Applies a block's markup, the rules that select it or this command in it, and the comments above it. */
export function blockContextOf(
  entry: PageEntry,
  command?: string,
): BlockContext {
  const { page, block, around, written, place, headings, group } = entry;
  const code = block.kind === "code" ? block : undefined;
  const isOptIn = code?.optIn !== undefined && !written;
  let isLeftOut = isOptIn;
  let directive = code?.implied ?? {};
  const rules: string[] = [];
  for (const rule of page.rules ?? []) {
    const found = code && around && rule.apply(code, around, command);
    if (!found) continue;
    directive = overlay(directive, found, "rule");
    rules.push(rule.place);
    // With paste: false, a later rule takes the selection back.
    if (rule.optsIn && isOptIn) isLeftOut = found.roles?.paste === false;
  }
  if (written) directive = overlay(directive, written, "comment");
  const { options, guard, session = "" } = directive;
  const settings = options ? withLayer(page.settings, options) : page.settings;
  return {
    adapters: page.adapters,
    entry,
    directive,
    isLeftOut,
    settings,
    shell: shellNamed(settings.shell, page.adapters, place),
    session,
    requires: guard?.requires ?? [],
    rules,
    block: block.line,
    headings,
    group,
  };
}

export function faultAt(place: string, cause: string): RehearseError {
  return new RehearseError(`${place}: ${cause}`);
}
