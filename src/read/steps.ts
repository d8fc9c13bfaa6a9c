import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import type { MatchRules } from "../match/compare.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Opening } from "./prompts.ts";

/** What the steps of one block share. */
export interface Scope {
  /** The document's settings, with the block's directive applied. */
  readonly settings: Settings;
  readonly session: string;
  /** Programs without which the block is skipped. */
  readonly requires: readonly string[];
}

interface Placed {
  /** From 1. */
  readonly line: number;
  readonly scope: Scope;
  /** The command, the script or the file's content. */
  readonly text: string;
  readonly skipReason?: string;
  /** The adapter whose interpreter runs the step, if one does. */
  readonly adapter?: ResolvedAdapter;
}

/** Where a command's output lives. Its numbers are places among the block's lines. */
export interface Slot {
  readonly block: CodeBlock;
  /** The place of each expected line; psql's may stand between lines of input. */
  readonly places: readonly number[];
  /** Where the command ends, and so where output goes if it has none. */
  readonly inputEnd: number;
}

export interface CommandStep extends Placed {
  readonly kind: "command";
  readonly adapter: ResolvedAdapter;
  readonly rules: MatchRules;
  /** The lines that the page shows for it, with any comments and blank lines after them. */
  readonly expected: readonly string[];
  readonly slot: Slot;
  /** How its block was read, with `start` at its own prompt. */
  readonly opening: Opening;
  readonly isLastInBlock: boolean;
  /** The command after it, which may show its status with `$?`. */
  nextCommand?: string;
  /** The lines of the next block, if that is not read: it may show this output. */
  followedBy?: readonly string[];
}

export interface ScriptStep extends Placed {
  readonly kind: "setup" | "teardown";
  readonly adapter: ResolvedAdapter;
}

export interface FileStep extends Placed {
  readonly kind: "file";
  /** Relative to the working folder. */
  readonly path: string;
}

/** A whole block, run as a program. */
export interface RunStep extends Placed {
  readonly kind: "run";
  readonly command: readonly string[];
  readonly extension: string;
  /** The adapter whose program it is, if any. */
  readonly owner?: ResolvedAdapter;
}

export type Step = CommandStep | ScriptStep | FileStep | RunStep;

/** Whether the step is an example, and so counted, rather than preparation for one. */
export function isExample(step: Step): step is CommandStep | RunStep {
  return step.kind === "command" || step.kind === "run";
}

/** What reports give as the step's adapter. */
export function adapterNameOf(step: Step): string {
  return step.adapter?.name ?? step.kind;
}

/** Names the interpreter that a step runs in. */
export function sessionKeyOf({ adapter, scope }: Step): string {
  return `${adapter?.name}\0${adapter?.command[0]}\0${scope.session}`;
}

export function skipped(steps: readonly Step[], skipReason: string): Step[] {
  return steps.map((step) => ({ ...step, skipReason }));
}
