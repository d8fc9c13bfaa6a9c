import type { Replacement } from "./adapter.ts";

/** The options that may differ from one block to the next. */
export interface BlockOptions {
  /** Run shell transcripts with this shell, such as zsh or /bin/dash. Default: `bash`. */
  readonly shell?: string;
  /** Stop a command after this many seconds. Default: 30. */
  readonly timeout?: number;
  /** Choose how output is compared with the page. Default: `normal`. */
  readonly match?:
    | "normal"
    | "exact"
    | "words"
    | "unordered"
    | "value"
    | "ignore"
    | "mdoctest";
  /** Choose which exit statuses are checked. Default: `documented`. */
  readonly "exit-codes"?: "documented" | "strict" | "ignore";
  /** Choose what happens when a command prints, but the page shows no output. Default: `fail`. */
  readonly "undocumented-output"?: "fail" | "ignore";
  /** Choose whether a pasted block's comment needs an arrow to be a result. Default: `arrow`. */
  readonly results?: "arrow" | "plain";
  /** Compare standard error along with the output, or leave it out. Default: `merge`. */
  readonly stderr?: "merge" | "ignore";
  /** Read this text as a wildcard too, such as [snip]. */
  readonly ellipsis?: string | readonly string[];
  /** Let these kinds of value differ from the page, such as hash,date. */
  readonly varies?: readonly (
    "hash" | "uuid" | "date" | "duration" | "path" | "float" | {
      readonly pattern: string;
      readonly id?: boolean;
    }
  )[];
  /** Rewrite what commands print before it is compared, with a list of `{pattern, with}`. */
  readonly replace?: readonly Replacement[];
  /** Apply these doctest flags to every Python example, such as NORMALIZE_WHITESPACE. */
  readonly "doctest-flags"?: readonly string[];
  /** Read this text as the shell's prompt, in place of the usual ones; a list gives several. */
  readonly prompt?: string | readonly string[];
  /** Read this text as the prompt of a shell command's later lines. */
  readonly cont?: string;
  /** Run commands on a terminal, so that they can ask questions. */
  readonly terminal?: boolean;
  /** Write the files of file= and run blocks in the working folder, or in the shell's current one. Default: `workdir`. */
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
