/** Something that a command needed and did not find. */
export interface Missing {
  /** Such as `program`, `file`, `module`, `name` or `table`. */
  readonly kind: string;
  readonly name: string;
}

/** Options under which a command whose output differs would pass. */
export interface Remedy {
  /** Kinds to add. */
  readonly varies?: readonly string[];
  readonly match?: "words" | "unordered";
  readonly terminal?: true;
}

/** Why rehearse stopped a command. */
export type Stop =
  & { readonly wasKilled?: boolean }
  & (
    | {
      readonly kind: "timeout";
      readonly ms: number;
      /** Whether the page shows a key that ends it, which only a terminal can press. */
      readonly needsTerminal?: boolean;
    }
    | { readonly kind: "output-limit" | "interrupted" }
    | {
      readonly kind: "unanswered";
      readonly why: "full-screen" | "not-shown" | "hidden";
      /** Empty if the program printed none. */
      readonly question: string;
    }
    | Refusal
  );

/** Why a command was not run, or why its output cannot be trusted. */
export type Refusal =
  | {
    readonly kind: "incomplete";
    readonly open?: string;
    /** The prompt at which a REPL waits for more. */
    readonly prompt?: string;
  }
  | { readonly kind: "needs-terminal"; readonly feature: string }
  | {
    readonly kind:
      | "not-reached"
      | "not-continued"
      | "typed-tab"
      | "echoed-marker";
  }
  | { readonly kind: "refused"; readonly message: string }
  | { readonly kind: "output-read-as-input"; readonly line: string };

/** Said of an adapter, both at its start and at a later command. */
export const ECHOED_MARKER =
  "echoes or quotes its sentinel's marker: remove sentinel, and the adapter runs on a terminal and waits for its prompt";

/** How a command that ran to its end differs from its page. */
export type Difference =
  | { readonly kind: "wrong-output"; readonly remedy?: Remedy }
  | { readonly kind: "wrong-status"; readonly wanted: number }
  | { readonly kind: "hidden-error"; readonly error: string };

/** Why a step failed. Only the report puts it into words. */
export type Problem =
  | Stop
  | Difference
  | { readonly kind: "missing"; readonly missing: Missing }
  | { readonly kind: "typed-input"; readonly remedy?: Remedy }
  | { readonly kind: "too-deep"; readonly limit: number }
  | { readonly kind: "still-failing"; readonly seconds: number }
  | {
    readonly kind: "interpreter-ended" | "midway-failure";
    readonly exitCode: number;
  }
  | {
    /** A fault of the machine, the config or a `source=` file, with the message of the error that was thrown. */
    readonly kind: "cannot-run" | "no-source" | "not-opened" | "slow-pattern";
    readonly message: string;
  }
  | {
    readonly kind:
      | "wrong-folder"
      | "undocumented-output"
      | "id-conflict"
      | "unexpected-success"
      | "fatal-status"
      | "background-ended";
  };
