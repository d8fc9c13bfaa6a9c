import type { BlockOptions } from "../model/block_rule.ts";
import type { Bindings } from "./bindings.ts";
import type { Change } from "./line_change.ts";
import type { Folders, Varies } from "./kinds.ts";
import type { LiteralSyntax } from "./value/tree.ts";
import type { Observation } from "./observation.ts";

/** A line that may be there or not. */
export const OPTIONAL = 0;
/** An optional line that belongs to the one above it, as frames do to a traceback. */
export const DETAIL = 1;

/** What a line is compared as. */
export type Key = string | typeof OPTIONAL | typeof DETAIL;

export interface Sides<Line> {
  readonly expected: readonly Line[];
  readonly actual: readonly Line[];
}

export function bothSides<Line>(
  linesOf: (side: keyof Sides<Line>) => readonly Line[],
): Sides<Line> {
  return { expected: linesOf("expected"), actual: linesOf("actual") };
}

type Settled = "match" | "exit-codes" | "undocumented-output" | "replace";

/** The options of a command's block, and what its page has bound. An adapter may read options of its own here. */
export interface MatchOptions
  extends Omit<BlockOptions, Settled>, Required<Pick<BlockOptions, Settled>> {
  /** More spellings of `...`. */
  readonly ellipsis?: readonly string[];
  readonly folders?: Folders;
  /** What the document's earlier commands have bound. Judging leaves it as it is. */
  readonly bindings?: Bindings;
  /** A line of prose between commands. */
  readonly comment?: RegExp;
}

/** What an adapter knows about its interpreter's output. */
export interface Tolerance {
  /** The language of the literals that it prints. */
  readonly language?: LiteralSyntax;
  /** Whether `normal` matching compares those as `value` does. */
  readonly comparesValues?: boolean;
  /** Gives each line of both sides the key that it is compared as. */
  keys?(lines: Sides<string>, command: string, rules: MatchOptions): Sides<Key>;
  /** The output in the page's own style, such as a table in its border. All else sees this in its place. */
  redraw?(lines: Sides<string>): readonly string[];
  /** Why recording this output needs `--force`. */
  doubt?(lines: Sides<string>): string | undefined;
  /** More kinds of value that vary in this command's output. */
  varies?(command: string, rules: MatchOptions): readonly Varies[];
  /** Whether three dots are only text in this command's output. */
  isLiteral?(command: string, rules: MatchOptions): boolean;
  /** The interpreter's own rule for a right page: what it accepts passes outright. */
  accepts?(seen: Observation, rules: MatchOptions): boolean;
  /** Its rule for a wrong page: what it rejects fails, however alike the lines are. */
  rejects?(seen: Observation): boolean;
  /** A doubt about the command as written. It is a warning, and a fix leaves the command. */
  caution?(command: string, rules: MatchOptions): string | undefined;
  /** Adjusts the lines that a fix would write. */
  restyle?(
    changes: readonly Change[],
    rules: MatchOptions,
    command: string,
    output?: string,
  ): Change[];
  /** Whether a last line `[N]` asserts the exit status. */
  readonly assertsStatus?: boolean;
  /** Whether the status says that a program could not start, or that a signal ended it. */
  isFatal?(seen: Observation): boolean;
  /** Whether these lines show the command failing. */
  showsFailure?(lines: readonly string[]): boolean;
  /** Error messages that capture the name of something missing, each with its kind. The first that is found counts. */
  readonly missing?: readonly (readonly [kind: string, message: RegExp])[];
  /** Whether the output only says that an earlier command failed. */
  blamesEarlierFailure?(output: string): boolean;
}
