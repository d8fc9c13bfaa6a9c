/** Why a step did not pass. Code decides on `kind` alone; the sentences are for the reader. */
export interface Cause {
  readonly kind:
    | "timed-out"
    | "over-limit"
    | "interrupted"
    | "wrong-folder"
    | "wrong-status"
    | "missing"
    | "typed-input"
    | "other";
  readonly reason: string;
  /** What to do about it. */
  readonly hint?: string;
}

/** A cause on which nothing depends. */
export function because(reason: string, hint?: string): Cause {
  return { kind: "other", reason, hint };
}

export const INTERRUPTED: Cause = {
  kind: "interrupted",
  reason: "interrupted",
};

export const OVER_LIMIT: Cause = {
  kind: "over-limit",
  reason: "stopped at the output limit of 16 MiB",
};

export const WRONG_FOLDER: Cause = {
  kind: "wrong-folder",
  reason: "it failed to change folder",
  hint: "make the folder in a setup, or set cwd",
};

export function timedOutAfter(ms: number): Cause {
  return {
    kind: "timed-out",
    reason: `timed out after ${ms / 1000} s`,
    hint:
      "if it needs longer, raise timeout; if it never ends, put <!-- rehearse: skip --> above the block",
  };
}

export function killedAfter(cause: Cause): Cause {
  return {
    ...cause,
    reason: `${cause.reason}; it ignored the interrupt and was killed`,
  };
}
