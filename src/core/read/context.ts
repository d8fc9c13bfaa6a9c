import type { ResolvedAdapter } from "../adapter/adapter.ts";
import { type Adapters, shellNamed } from "../config/adapters.ts";
import type { Rule } from "../config/rules.ts";
import { type Settings, withLayer } from "../config/settings.ts";
import type { Block, CodeBlock } from "../model/blocks.ts";
import type { DocumentOptions } from "../model/options.ts";
import type { Source } from "../model/source.ts";
import type { PageEntry } from "./entries.ts";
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
  /** Which of the setups and files above them are replayed for the examples of an isolated part. */
  preparations?(
    preparations: readonly Step[],
    examples: readonly Step[],
  ): Step[];
  /** The folder of an interpreter that a document with these steps may share with others, as modules do. */
  sharedFolder?(steps: readonly Step[], settings: Settings): string | undefined;
  /**
   * Given if the other tool chooses the blocks that run: the steps of one that has no directive of ours.
   * `usual` gives ours, or those of another opening.
   */
  stepsOf?(
    block: CodeBlock,
    scope: BlockContext,
    source: Source,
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

/** A block's scope, and what its prompts may belong to. */
export interface BlockContext extends Scope {
  readonly adapters: Adapters;
  readonly entry: PageEntry;
  /** Whether a directive chose `shell`, which then beats the fence's tag. */
  readonly isShellChosen: boolean;
}

export function blockContextOf(
  entry: PageEntry,
  { adapters, settings: below }: ReadContext,
): BlockContext {
  const { block, directive, rules, place, headings, group } = entry;
  const { options, guard, session = "" } = directive;
  const settings = options ? withLayer(below, options) : below;
  return {
    adapters,
    entry,
    settings,
    shell: shellNamed(settings.shell, adapters, place),
    isShellChosen: options?.shell !== undefined,
    session,
    requires: guard?.requires ?? [],
    rules,
    block: block.line,
    headings,
    group,
  };
}
