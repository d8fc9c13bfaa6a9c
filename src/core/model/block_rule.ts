import type { Replacement } from "./adapter.ts";

/** The options that may differ from one block to the next. */
export interface BlockOptions {
  /** The adapter for shell prompts, or a path to a shell. Default: `bash`. */
  readonly shell?: string;
  /** Seconds allowed for each command. Default: 30. */
  readonly timeout?: number;
  /** How output is compared. Default: `normal`. */
  readonly match?:
    | "normal"
    | "exact"
    | "words"
    | "unordered"
    | "value"
    | "ignore"
    | "mdoctest";
  /** Which exit statuses are checked. Default: `documented`. */
  readonly "exit-codes"?: "documented" | "strict" | "ignore";
  /** With `ignore`, a command shown with no output need only succeed. Default: `fail`. */
  readonly "undocumented-output"?: "fail" | "ignore";
  /** With `plain`, a comment that is wholly a literal is a result too. Default: `arrow`. */
  readonly results?: "arrow" | "plain";
  /** With `ignore`, standard error is not compared. Default: `merge`. */
  readonly stderr?: "merge" | "ignore";
  /** More spellings of the wildcard. */
  readonly ellipsis?: string | readonly string[];
  /** Kinds of values that may differ from those on the page. */
  readonly varies?: readonly (
    "hash" | "uuid" | "date" | "duration" | "path" | "float" | {
      readonly pattern: string;
      readonly id?: boolean;
    }
  )[];
  /** Rewrites of actual output, made before it is compared. */
  readonly replace?: readonly Replacement[];
  /** Flags of Python's doctest, for every example. */
  readonly "doctest-flags"?: readonly string[];
  /** The literal text of the shell prompt, in place of the usual ones. */
  readonly prompt?: string | readonly string[];
  /** The literal text of the shell's continuation prompt. */
  readonly cont?: string;
  /** Runs interpreters on a pseudo-terminal. */
  readonly terminal?: boolean;
  /** With `shell`, `file` and `run` follow the shell's folder. Default: `workdir`. */
  readonly "file-base"?: "workdir" | "shell";
}

/** Directives for the blocks that all its selectors hold for. `$1` is the first group of `command`, `after` or `info`. */
export interface BlockRule extends BlockOptions {
  /** Selects by tag; `""` is no tag. */
  readonly tag?: string | readonly string[];
  /** Selects by the tag of the next block under the same heading. */
  readonly "next-tag"?: string | readonly string[];
  /** Selects by a regular expression for the whole info string. */
  readonly info?: string;
  /** Selects by a regular expression for the paragraph just before the block. Of a list, one must be found. */
  readonly after?: string | readonly string[];
  /** Selects by a regular expression for any heading that the block stands under. */
  readonly heading?: string | readonly string[];
  /** Selects by a regular expression for the block's text. */
  readonly contains?: string | readonly string[];
  /** Selects by a regular expression for a command's text. The directives then go to that command only. */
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
  /** Makes it a teardown, perhaps for the adapter named. */
  readonly teardown?: boolean | string;
  /** Leaves its last command running. */
  readonly background?: boolean;
  /** Repeats each command until it passes, for at most this many seconds. */
  readonly retry?: number;
}
