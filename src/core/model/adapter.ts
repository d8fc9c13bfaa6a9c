/** A rewrite of actual output, made before it is compared. */
export interface Replacement {
  /** A regular expression; `^` and `$` match at each line. */
  readonly pattern: string;
  /** The new text; `$1` stands for the first group. */
  readonly with: string;
}

/** Describes an interpreter: how to start it, talk to it and find its transcripts. */
export interface Adapter {
  /** What reports call it. Under `adapters`, the key is the name. */
  readonly name?: string;
  /** The adapter that supplies the fields left out here. */
  readonly extends?: string;
  /** The program and its arguments. */
  readonly command?: readonly string[];
  /** Variables for this interpreter alone. */
  readonly env?: Readonly<Record<string, string>>;
  /** Text sent once at the start; its output is dropped. */
  readonly init?: string;
  /** A regular expression for the prompt, anchored at the line's start. */
  readonly prompt?: string;
  /** A regular expression for the prompt of a command's later lines. */
  readonly continuation?: string;
  /** A regular expression, or a test, that a whole command satisfies. */
  readonly complete?: string | ((command: string) => boolean);
  /** Fence tags; when given, the prompt counts only there. */
  readonly languages?: readonly string[];
  /** A template around each command. Default: `{command}`. */
  readonly send?: string;
  /** A template that prints `{marker}`, a space and `{status}` on one line. With none, the program runs on a terminal, and is typed at whenever it waits at its `prompt`. */
  readonly sentinel?: string;
  /** The exit-code query put in place of `{status}`. Default: `0`. */
  readonly status?: string;
  /** A regular expression for the shell commands that open this interpreter. */
  readonly "started-by"?: string;
  /** Rewrites of this interpreter's output. */
  readonly replace?: readonly Replacement[];
  /** Seconds allowed for the first answer. Default: 5, or 30 for a built-in. */
  readonly "startup-timeout"?: number;
}
