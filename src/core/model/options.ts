import type { Adapter } from "./adapter.ts";
import type { BlockOptions, BlockRule } from "./block_rule.ts";

/** What decides how a document is read, run and matched. The names are those of `rehearse.yaml`. */
export interface DocumentOptions extends BlockOptions {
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
  /** What shares one set of interpreters. Default: `document`. */
  readonly isolate?: "document" | "heading" | "block" | "folder";
  /** Runs all that a document starts under bubblewrap. */
  readonly sandbox?: boolean;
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
  /** What to do about blocks that look like examples and are not read. Default: `warn`. */
  readonly unread?: "warn" | "fail" | "ignore";
  /** Regular expressions for commands that are never run. `true` skips the whole page. */
  readonly skip?: boolean | string | readonly string[];
  /** A script for each adapter name, run when it starts. */
  readonly setup?: Readonly<Record<string, string>>;
  /** A server on which psql gets a scratch database, in place of a private server. */
  readonly postgres?: string;
  /** New adapters, and changes to built-in ones, by name. */
  readonly adapters?: Readonly<Record<string, Adapter>>;
  /** Reads and runs documents as mdoctest does. */
  readonly compat?: "mdoctest" | "pytest";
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
