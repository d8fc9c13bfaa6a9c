import type { Adapter } from "./adapter.ts";
import type { BlockOptions, BlockRule } from "./block_rule.ts";

/** What decides how a document is read, run and matched. The names are those of `rehearse.yaml`. */
export interface DocumentOptions extends BlockOptions {
  /** Run commands in a quick copy of the project (auto), in the page's real folder, in an empty one, or in a full copy. Default: `auto`. */
  readonly workdir?: "auto" | "here" | "temp" | "copy";
  /** Start commands in this folder instead of the page's own, unless workdir is temp. */
  readonly cwd?: string;
  /** Set these environment variables for commands. */
  readonly env?: Readonly<Record<string, string>>;
  /** Look for programs in these folders before those on PATH. */
  readonly path?: string | readonly string[];
  /** Give commands an empty temporary home folder, or your real one, which is the default under workdir: here. Default: `temp`. */
  readonly home?: "real" | "temp";
  /** Start fresh interpreters this often. Default: `document`. */
  readonly isolate?: "document" | "heading" | "block" | "folder";
  /** Run pages in a bubblewrap sandbox, with no network. */
  readonly sandbox?: boolean;
  /** Type answers that the page does not show, such as passwords, from a list of `{after, type}`. */
  readonly answers?: readonly {
    readonly after: string;
    readonly type: string;
  }[];
  /** Read files in this format, whatever their names end with. */
  readonly "read-as"?: string;
  /** Give directives to the blocks that each rule selects, without editing the page. */
  readonly blocks?: readonly BlockRule[];
  /** Also run the transcripts of these REPLs, such as node,sqlite3. */
  readonly use?: string | readonly string[];
  /** Choose what happens when a block looks like an example, but is not checked. Default: `warn`. */
  readonly unread?: "warn" | "fail" | "ignore";
  /** Never run commands that match these regular expressions; true skips the whole page. */
  readonly skip?: boolean | string | readonly string[];
  /** Run a script whenever an adapter's interpreter starts, such as import math for python. */
  readonly setup?: Readonly<Record<string, string>>;
  /** Make each page's scratch database on the server at this URL; private starts a server even for a page with no SQL. */
  readonly postgres?: string;
  /** Describe other interpreters, or change the built-in ones. */
  readonly adapters?: Readonly<Record<string, Adapter>>;
  /** Read pages as mdoctest does, or run `>>>` examples inside pytest. */
  readonly compat?: "mdoctest" | "pytest";
}

/** Options for the documents that `files` matches. */
export interface Override extends DocumentOptions {
  /** Paths, folders or globs. */
  readonly files: string | readonly string[];
}

/** All that `rehearse.yaml` may hold. */
export interface Options extends DocumentOptions {
  /** Check these files, folders or globs when no path is given. Default: `README.md`. */
  readonly files?: string | readonly string[];
  /** Never check files that match these globs, even if they are named. */
  readonly exclude?: string | readonly string[];
  /** Look for these formats in a folder, such as markdown,rst,python. Default: `markdown`. */
  readonly formats?: string | readonly string[];
  /** Read known failures from this file; they do not fail the run. */
  readonly baseline?: string;
  /** Set options for some files only, as a list of `{files, …options}`. */
  readonly overrides?: readonly Override[];
}
