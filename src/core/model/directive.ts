/** What a comment, a rule or a format's own markup says is to be done with a block. */
import type { DocumentOptions } from "./options.ts";

export interface ScriptRole {
  readonly kind: "script";
  readonly stage: "setup" | "teardown";
  readonly adapter?: string;
  /** Given if the script stands in the directive, which then takes no block. */
  readonly text?: string;
  /** For a teardown: whether it runs as soon as its interpreter has no more to do. */
  readonly endsSession?: boolean;
}

/** What a block is, if it is not a transcript. A `file` may also be `run` or pasted. */
export type Role =
  | { readonly kind: "file"; readonly path: string }
  | { readonly kind: "run" }
  /** With no adapter, the tag chooses one. */
  | { readonly kind: "paste"; readonly adapter?: string }
  | { readonly kind: "output" }
  /** It must equal the file `PATH`, or the part `PATH#NAME`. */
  | { readonly kind: "source"; readonly target: string }
  | ScriptRole;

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
  /** At most one of each kind. */
  readonly roles?: readonly Role[];
  /** The roles that it takes back, as `paste: false` does. */
  readonly deniedRoles?: readonly Role["kind"][];
  readonly guard?: Guard;
  readonly session?: string;
  /** How the role `run` starts the block. */
  readonly program?: { readonly cmd?: string; readonly ext?: string };
  /** `retry` is in seconds. */
  readonly waiting?: { readonly background?: boolean; readonly retry?: number };
  readonly options?: DocumentOptions;
}

/** The directive's role of this kind, if it has one. */
export function roleOf<Kind extends Role["kind"]>(
  directive: Directive | undefined,
  kind: Kind,
): Extract<Role, { kind: Kind }> | undefined {
  return directive?.roles?.find((role): role is Extract<Role, { kind: Kind }> =>
    role.kind === kind
  );
}

export function hasRole(
  directive: Directive | undefined,
  ...kinds: Role["kind"][]
): boolean {
  return directive?.roles?.some(({ kind }) => kinds.includes(kind)) ?? false;
}
