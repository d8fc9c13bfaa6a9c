import type { Conduct, ResolvedAdapter } from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import type { MatchRules } from "../match/compare.ts";
import type { Fence } from "../formats/markdown.ts";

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
}

export interface Transcript {
  readonly adapter: ResolvedAdapter;
  readonly rules: MatchRules;
  readonly prompt: RegExp;
  readonly continuation: RegExp | undefined;
  readonly fences: readonly Fence[];
  /** Whether its closing fence seems to be forgotten, so that it may have swallowed prose. */
  readonly isUnclosed: boolean;
}

export interface CommandStep extends Placed {
  readonly kind: "command";
  readonly transcript: Transcript;
  /** The lines that the page shows for it, with any comments and blank lines after them. */
  readonly expected: readonly string[];
  /** Where each of those stands in the document, from 0. */
  readonly expectedAt: readonly number[];
  /** Where the command's last line stands, from 0. */
  readonly lastInputAt: number;
  /** The length of the prompt's line, without the prefixes of its containers. */
  readonly promptLineLength: number;
  /** The command after it, which may show its status with `$?`. */
  readonly nextCommand?: string;
  readonly isLastInBlock: boolean;
  /** All its lines in the block: input and output. */
  readonly lines: readonly string[];
  /** The lines of the next block, if that is not read: it may show this output. */
  readonly followedBy?: readonly string[];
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
  readonly env?: Readonly<Record<string, string>>;
  readonly extension: string;
  /** Given if the program is a shell. */
  readonly shell?: Conduct["shell"];
}

export type Step = CommandStep | ScriptStep | FileStep | RunStep;

/** A block that looks like an example, and that nothing reads. */
export interface Unread {
  /** Where it opens, from 1. */
  readonly line: number;
  readonly tag: string;
  /** Why it is not read, and what would read it. */
  readonly reason: string;
}

/** Whether the step is an example, and so counted, rather than preparation for one. */
export function isExample(step: Step): step is CommandStep | RunStep {
  return step.kind === "command" || step.kind === "run";
}

/** What reports give as the step's adapter. */
export function adapterNameOf(step: Step): string {
  return adapterOf(step)?.name ?? step.kind;
}

/** The adapter whose interpreter runs the step, if one does. */
export function adapterOf(step: Step): ResolvedAdapter | undefined {
  if (step.kind === "file" || step.kind === "run") return undefined;
  return step.kind === "command" ? step.transcript.adapter : step.adapter;
}
