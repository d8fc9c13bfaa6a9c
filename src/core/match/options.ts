import type { Replacement } from "../model/adapter.ts";
import type { BlockOptions } from "../model/block_rule.ts";
import type { Bindings } from "./bindings.ts";
import type { Folders, Varies } from "./kinds.ts";

export type MatchMode = NonNullable<BlockOptions["match"]>;

/** The options of a command's block, and what its page has bound. An adapter may read options of its own here. */
export interface MatchOptions extends BlockOptions {
  readonly match: MatchMode;
  readonly "exit-codes": "documented" | "strict" | "ignore";
  readonly "undocumented-output": "fail" | "ignore";
  readonly replace: readonly Replacement[];
  /** More spellings of `...`. */
  readonly ellipsis?: readonly string[];
  readonly varies?: readonly Varies[];
  readonly folders?: Folders;
  /** What the document's earlier commands have bound. Judging leaves it as it is. */
  readonly bindings?: Bindings;
  /** A line of prose between commands. */
  readonly comment?: RegExp;
}
