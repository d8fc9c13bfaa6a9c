import type { MatchRules } from "../match/compare.ts";
import type { Tolerance } from "../match/tolerance.ts";
import type { Adapter } from "../model/adapter.ts";
import type { Effects } from "../model/effects.ts";
import type { Result } from "../model/ending.ts";
import type {
  LaunchSpec,
  Request,
  Service,
  ServiceContext,
  Switches,
} from "../session/driver.ts";
import type { Advice, Need } from "./advice.ts";
import type { Notation, Prompt } from "./notation.ts";

/** A shell command that runs one program, with no pipe or redirection. */
export interface PlainCall {
  /** The assignments before the program, as typed. */
  readonly assignments: string;
  /** The program and its arguments, as typed. */
  readonly typed: string;
  /** The same without their quotes. */
  readonly words: string[];
}

/** What an adapter knows about the effects of commands on its interpreter. */
export interface Semantics {
  /** Makes a function that reads one interpreter's commands in order, and remembers what they define. */
  effectsReader(): (command: string) => Effects;
  hasFolderError(output: string): boolean;
  /** The command that moves the interpreter to a folder. */
  goTo(folder: string): string;
  /** The tolerance from this command on, if the command changes it. */
  toleranceAfter?(command: string): Tolerance | undefined;
  readonly shell?: {
    /** A command that writes a POSIX script's output to a file, and leaves the shell as it was. */
    query(script: string, file: string): string;
    plainCall(command: string): PlainCall | undefined;
    /** What to run in place of the `exit` of a nested shell: it goes back to `folder`. */
    leavingNested(command: string, folder: string): string;
    /** A command after which each unhandled failure runs the script, if the shell can do that. */
    onFailure(script: string): string | undefined;
  };
}

/** One line of a result that a pasted block shows. */
export interface ResultLine {
  /** Its place among the block's lines. */
  readonly at: number;
  /** What stands before the comment. */
  readonly code: string;
  /** The comment's mark, with any arrow. A line of a string has none. */
  readonly mark: string;
  readonly text: string;
  /** The quotes that end its string, if they follow on this line. */
  readonly closing?: string;
}

/** The lines of a block from `from` up to `to`. */
export interface Statement {
  readonly from: number;
  readonly to: number;
  readonly isExpression?: boolean;
  /** What strings or a block comment after it, up to the line `to`, show as its output. */
  readonly output?: {
    readonly to: number;
    readonly lines: readonly ResultLine[];
    readonly tolerance: Tolerance;
    /** Whether it is a literal with no arrow, which only `results: plain` takes. */
    readonly isPlain?: boolean;
  };
  /** Marks the inside of a function, where a result comment needs a statement of its own. */
  readonly isBody?: boolean;
  /** Marks a part of a statement, such as an argument, or a link of a chain, whose value is that of the chain so far. */
  readonly isLink?: boolean;
}

/** What a parse finds in a pasted block. */
export interface Outline {
  /** Those at the top level. */
  readonly statements: readonly Statement[];
  /** The statements inside those whose results the interpreter can record, each before any that it holds. */
  readonly inner?: readonly Statement[];
  /** Where each comment that ends a line begins. */
  readonly comments: readonly {
    readonly line: number;
    readonly column: number;
  }[];
  /** The places of block comments that show a result and follow no statement. */
  readonly strays?: readonly number[];
  /** The place of a syntax error, which makes the block one statement. */
  readonly faultAt?: number;
}

/** How an interpreter takes a block that has no prompts. */
export interface Pasting {
  readonly commentMark: string;
  scan(lines: readonly string[], tag?: string): Outline;
  /** Whether its driver records the results of watched lines. */
  readonly isUnit?: boolean;
  /** The value of a call that returns nothing. */
  readonly nothing?: string;
  /** Default: the adapter's own. */
  readonly tolerance?: Tolerance;
  /** Whether a comment's text is wholly a literal, and so a result under `results: plain`. */
  isLiteral?(text: string): boolean;
  /** Whether a comment with no arrow says that its statement throws. */
  showsError?(text: string): boolean;
  /** Whether a table below the block is the result of this, its last statement. */
  takesTable?(statement: string): boolean;
}

/** How a shell command opens an interpreter; `words` begins with the program. */
export interface ReplCommand {
  opens(words: string[]): boolean;
  /** Whether it runs a script first, whose output the page must show. */
  runsScript?(words: string[]): boolean;
  /** The lines of its banner, which are no part of that output. */
  readonly banner?: RegExp;
}

/** A row of shells/index.ts: enough to tell whether a page needs the language. */
export interface Language {
  readonly name: string;
  /** Whether it runs shell prompts, and so has `[N]` and prepares folders in its setups. */
  readonly isShell?: boolean;
  /** Whether its prompts count only under `use`, or after a hand-over. */
  readonly isOptIn?: boolean;
  readonly prompts: readonly Prompt[];
  /** The tags of its code, which `paste` and `setup` give to it. */
  readonly tags?: RegExp;
  /** The tags that promise a transcript. */
  readonly transcriptTags?: RegExp;
  /** As in a configured adapter: the tags in which it takes the shell's prompts. */
  readonly languages?: readonly string[];
  /** Whether these options ask for its server on a page that has none of its blocks. */
  isServed?(options: ServiceContext["options"]): boolean;
  load(): Promise<Implementation>;
}

/** The part of a built-in adapter that loads when a page needs it. Its `command` is its name, unless it gives one. */
export type Implementation =
  & Omit<ResolvedAdapter, keyof Language | "command">
  & Adapter;

/** An adapter with nothing left to inherit, and with the behaviour that config cannot spell. */
export interface ResolvedAdapter extends LaunchSpec, Omit<Language, "load"> {
  /** Until this has been awaited, reading one of its commands throws a `RehearseError`. */
  loadParser?(): Promise<void>;
  readonly notation: Notation;
  readonly tolerance: Tolerance;
  readonly semantics?: Semantics;
  /** What can be told of a command where there are no `semantics`. */
  effectsOf?(command: string): Effects;
  readonly paste?: Pasting;
  /** Chooses the modes in which a command runs, by the lines that the page shows for it. */
  switchesFor?(expected: readonly string[]): Switches;
  /**
   * The outputs that a page may show for a result, likeliest first. The judge takes the first that
   * passes, or else the first of all. Default: its `output` alone.
   */
  formsFor?(
    result: Result,
    example: { expected: readonly string[]; mode?: Request["mode"] },
  ): string[];
  /** The rules that a result is judged by, where the interpreter's own settings have a say. */
  rulesFor?(result: Result, rules: MatchRules): MatchRules;
  readonly handOver?: ReplCommand;
  /** What the project says elsewhere that may mend a failure. */
  advise?(need: Need): Advice[];
  /** Whether its prompt opens a block after any text. */
  readonly allowsBanner?: boolean;
  /** The keys for any `error` block, in place of its tolerance. */
  readonly errorBlockKeys?: Tolerance["keys"];
  /** The keys for an `error` block below a `run` block, which set aside what surrounds the error. */
  readonly crashKeys?: Tolerance["keys"];
  /** A command whose status is 0 if the expression is true, 1 if it is false, and otherwise 2. */
  test?(expression: string): string;
  readonly service?: Service;
  /** A command that stands in for a restart under `isolate: block`. */
  readonly blockReset?: string;
  /** A real folder in which it starts, in place of the page's working folder. */
  readonly folder?: string;
  /** What differs in a format that asks for it by name, such as `doctest`. */
  readonly variants?: Readonly<Record<string, Partial<ResolvedAdapter>>>;
}
