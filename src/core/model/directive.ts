/** What a comment, a rule or a format's own markup says is to be done with a block. */
import type { BlockRule } from "./block_rule.ts";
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
export interface Roles
  extends Pick<BlockRule, "file" | "run" | "paste" | "output" | "source"> {
  readonly script?: ScriptRole;
}

/** What may keep a block from running. */
export interface Guard extends Pick<BlockRule, "reason" | "if"> {
  /** False takes back a weaker directive's skip, and another tool's mark. */
  readonly skip?: boolean;
  readonly requires?: readonly string[];
  /** An expression that must not be true in the block's own interpreter. */
  readonly unless?: string;
}

export interface Directive {
  readonly roles?: Roles;
  readonly guard?: Guard;
  readonly session?: string;
  /** How the role `run` starts the block. */
  readonly program?: Pick<BlockRule, "cmd" | "ext">;
  readonly waiting?: Pick<BlockRule, "background" | "retry">;
  readonly options?: DocumentOptions;
}
