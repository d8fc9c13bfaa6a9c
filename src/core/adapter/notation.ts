import type { FindQuoted } from "../model/strings.ts";
import type { BlockOptions } from "../model/block_rule.ts";

/** A prompt that can open a block. */
export interface Prompt {
  /** Matches the prompt and the space after it, at a line's start. */
  readonly pattern: RegExp;
  /** Whether it counts in a fence with this tag, opening with this line. */
  opens?(language: string, line: string): boolean;
}

/** A block's lines, and the place in them where a command begins. */
export interface Cursor {
  readonly lines: readonly string[];
  readonly start: number;
  readonly prompt: RegExp;
  readonly continuation: RegExp | undefined;
}

/** A command as it was typed. */
export interface TypedCommand {
  readonly source: string;
  /** The lines that hold it, in order. Those between them are output. */
  readonly inputLines: readonly number[];
}

/** An adapter's rules for reading its commands from a page. */
export interface Notation {
  readonly continuation?: RegExp;
  /** A line of prose between commands. */
  readonly comment?: RegExp;
  /** Whether text after a blank line is prose rather than output. */
  readonly blankLineEndsOutput?: boolean;
  readonly findQuoted?: FindQuoted;
  read(cursor: Cursor): TypedCommand;
  /** Whether a prompt would wait for more of these lines, though the interpreter might take them as they are. */
  wantsMore?(typed: readonly string[]): boolean;
  /** Whether there is nothing to run: only space and comments. */
  isEmpty(command: string): boolean;
  /** Whether the command asks the interpreter to end. */
  isExit(command: string): boolean;
  /** Whether `isExit` cannot know every such command, so that any may end the interpreter with status 0. */
  readonly mayExitAnywhere?: boolean;
  /** Why the command itself asks not to be run. */
  skipReason?(
    command: string,
    options: BlockOptions,
  ): string | undefined;
  /** Whether the command, or what the page shows under it, says that it has only to succeed. */
  ignoresOutput?(
    command: string,
    shown: readonly string[],
    options: BlockOptions,
  ): boolean;
  /** Turns a setup or teardown script into commands, each of which must succeed. Default: it is one command. */
  splitScript?(script: string): string[];
}

/** Builds a prompt's pattern: anchored, and followed by a space or the line's end. */
export function promptPattern(source: string): RegExp {
  return new RegExp(`^(?:${source})(?:(?<=\\s)|[ \\t\\u00a0]|$)`);
}

/** The text after a prompt, or undefined if the line has none. */
export function afterPrompt(
  line: string | undefined,
  prompt: RegExp | undefined,
): string | undefined {
  if (line === undefined || prompt === undefined) return undefined;
  // Editors strip the space that ends a prompt with nothing after it.
  const match = prompt.exec(`${line} `);
  return match === null ? undefined : line.slice(match[0].length);
}

/** The commonest command: the given lines of text, on consecutive lines of the page. */
export function consecutive(
  start: number,
  typed: readonly string[],
): TypedCommand {
  return {
    source: typed.join("\n"),
    inputLines: typed.map((_, offset) => start + offset),
  };
}
