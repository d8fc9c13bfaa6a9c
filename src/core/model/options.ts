import type { Adapter, Replacement } from "./adapter.ts";
import type { BlockRule } from "./block_rule.ts";

/** What decides how a document is read, run and matched. The names are those of `rehearse.yaml`. */
export interface DocumentOptions {
  /** The adapter for shell prompts, or a path to a shell. Default: `bash`. */
  readonly shell?: string;
  /** Seconds allowed for each command. Default: 30. */
  readonly timeout?: number;
  /** Where commands run. Default: `auto`, a copy of the project. */
  readonly workdir?: "auto" | "here" | "temp" | "copy";
  /** The folder that commands start in, or in the copy of. Default: the document's. */
  readonly cwd?: string;
  /** Variables added to the inherited environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** Folders put before `PATH`. */
  readonly path?: string | readonly string[];
  /** With `temp`, commands get an empty home folder. Default: `temp`, but `real` under `workdir: here`. */
  readonly home?: "real" | "temp";
  /** With `shell`, `file` and `run` follow the shell's folder. Default: `workdir`. */
  readonly "file-base"?: "workdir" | "shell";
  /** What shares one set of interpreters. Default: `document`. */
  readonly isolate?: "document" | "heading" | "block" | "folder";
  /** Runs all that a document starts under bubblewrap. */
  readonly sandbox?: boolean;
  /** Runs interpreters on a pseudo-terminal. */
  readonly terminal?: boolean;
  /** What to type at questions whose answers the page does not show. */
  readonly answers?: readonly {
    readonly after: string;
    readonly type: string;
  }[];
  /** The format to read a file in, whatever its ending. */
  readonly "read-as"?: string;
  /** Rules that give directives to blocks. */
  readonly blocks?: readonly BlockRule[];
  /** Bundled adapters whose prompts are read. */
  readonly use?: string | readonly string[];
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
  /** Flags of Python's doctest, for every example. */
  readonly "doctest-flags"?: readonly string[];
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
  /** What to do about blocks that look like examples and are not read. Default: `warn`. */
  readonly unread?: "warn" | "fail" | "ignore";
  /** Regular expressions for commands that are never run. `true` skips the whole page. */
  readonly skip?: boolean | string | readonly string[];
  /** A script for each adapter name, run when it starts. */
  readonly setup?: Readonly<Record<string, string>>;
  /** Rewrites of actual output, made before it is compared. */
  readonly replace?: readonly Replacement[];
  /** A server on which psql gets a scratch database, in place of a private server. */
  readonly postgres?: string;
  /** New adapters, and changes to built-in ones, by name. */
  readonly adapters?: Readonly<Record<string, Adapter>>;
  /** Reads and runs documents as mdoctest does. */
  readonly compat?: "mdoctest";
  /** The literal text of the shell prompt, in place of the usual ones. */
  readonly prompt?: string | readonly string[];
  /** The literal text of the shell's continuation prompt. */
  readonly cont?: string;
}

/** Options for the documents that `files` matches. */
export interface Override extends DocumentOptions {
  /** Paths, folders or globs. */
  readonly files: string | readonly string[];
}

/** All that `rehearse.yaml` may hold. */
export interface Options extends DocumentOptions {
  /** Paths, folders or globs to check when none are named. Default: `README.md`. */
  readonly files?: string | readonly string[];
  /** Paths, folders or globs never to check. */
  readonly exclude?: string | readonly string[];
  /** The formats that a folder's walk takes. Default: `markdown`. */
  readonly formats?: string | readonly string[];
  /** The file that lists the failures which do not fail a run. */
  readonly baseline?: string;
  /** Options for some documents only. */
  readonly overrides?: readonly Override[];
}
