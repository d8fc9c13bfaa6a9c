/** What a comment, a rule or a format's own markup says is to be done with a block. */
import type { DocumentOptions } from "./options.ts";

export interface ScriptRole {
  readonly stage: "setup" | "teardown";
  readonly adapter?: string;
  /** Given if the script stands in the directive, which then takes no block. */
  readonly text?: string;
  /** For a teardown: whether it runs as soon as its interpreter has no more to do. */
  readonly endsSession?: boolean;
  /** Given for the setup of a group of examples: what messages call it. */
  readonly title?: string;
}

/**
 * What a block is, if it is not a transcript. A `file` may also be `run` or pasted.
 * False takes back the role that a weaker directive gives.
 */
export interface Roles {
  /** The path that it is written to. */
  readonly file?: string;
  readonly run?: boolean;
  /** The name of an adapter, or true if the tag chooses one. */
  readonly paste?: boolean | string;
  readonly output?: boolean;
  /** The file `PATH`, or the part `PATH#NAME`, that it must equal. */
  readonly source?: string;
  readonly script?: ScriptRole;
}

/** What may keep a block from running. */
export interface Guard {
  /** False takes back a weaker directive's skip, and another tool's mark. */
  readonly skip?: boolean;
  readonly reason?: string;
  readonly requires?: readonly string[];
  /** A shell command that must succeed. */
  readonly if?: string;
  /** An expression that must not be true in the block's own interpreter. */
  readonly unless?: string;
}

export interface Directive {
  readonly roles?: Roles;
  readonly guard?: Guard;
  readonly session?: string;
  /** How the role `run` starts the block. */
  readonly program?: { readonly cmd?: string; readonly ext?: string };
  /** `retry` is in seconds. */
  readonly waiting?: { readonly background?: boolean; readonly retry?: number };
  readonly options?: DocumentOptions;
}
