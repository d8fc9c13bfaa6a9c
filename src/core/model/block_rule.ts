import type { DocumentOptions } from "./options.ts";

/** The options that may differ from one block to the next. */
export type BlockOptions = Pick<
  DocumentOptions,
  | "shell"
  | "timeout"
  | "match"
  | "exit-codes"
  | "undocumented-output"
  | "results"
  | "stderr"
  | "ellipsis"
  | "varies"
  | "replace"
  | "doctest-flags"
  | "prompt"
  | "cont"
  | "terminal"
  | "file-base"
>;

/** Directives for the blocks that all its selectors hold for. `$1` is the first group of `command`, `after` or `info`. */
export interface BlockRule extends BlockOptions {
  /** Selects by tag; `""` is no tag. */
  readonly tag?: string | readonly string[];
  /** Selects by the tag of the next block under the same heading. */
  readonly "next-tag"?: string | readonly string[];
  /** Selects by a regular expression for the whole info string. */
  readonly info?: string;
  /** The same for the paragraph just before the block. Of a list, one must be found. */
  readonly after?: string | readonly string[];
  /** The same for any heading that the block stands under. */
  readonly heading?: string | readonly string[];
  /** The same for the block's text. */
  readonly contains?: string | readonly string[];
  /** The same for a command's text. The directives then go to that command only. */
  readonly command?: string | readonly string[];
  /** Skips the block, or the commands that match. */
  readonly skip?: boolean | string | readonly string[];
  /** Why it is skipped. */
  readonly reason?: string;
  /** Programs without which it is skipped. */
  readonly requires?: string | readonly string[];
  /** A shell command without whose success it is skipped. */
  readonly if?: string;
  /** The name of an interpreter of its own. */
  readonly session?: string;
  /** Writes it to this path. */
  readonly file?: string;
  /** The file of the project that it must equal, or with `#NAME` a part of that. */
  readonly source?: string;
  /** Runs it whole, as a program. */
  readonly run?: boolean;
  /** The program for `run`. */
  readonly cmd?: string;
  /** The file's ending for `run`. */
  readonly ext?: string;
  /** Sends it to the live interpreter for its tag, or to the one named. */
  readonly paste?: boolean | string;
  /** Makes it the output of the example before it. */
  readonly output?: boolean;
  /** Makes it a setup, perhaps for the adapter named. */
  readonly setup?: boolean | string;
  /** Makes it a teardown, likewise. */
  readonly teardown?: boolean | string;
  /** Leaves its last command running. */
  readonly background?: boolean;
  /** Repeats each command until it passes, for at most this many seconds. */
  readonly retry?: number;
}
