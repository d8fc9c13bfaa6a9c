import type {
  Effects,
  PlainCall,
  ResolvedAdapter,
} from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import type { MatchRules } from "../match/compare.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Request } from "../session/driver.ts";
import type { Opening } from "./prompts.ts";

/** What the steps of one block share. */
export interface Scope {
  /** The document's settings, with the block's directive applied. */
  readonly settings: Settings;
  readonly session: string;
  /** Programs without which the block is skipped. */
  readonly requires: readonly string[];
  /** What runs its shell prompts. */
  readonly shell: ResolvedAdapter;
  /** The places of the rules that acted on the block. */
  readonly rules: readonly string[];
  /** The line that the block opens on, which tells it from others. */
  readonly block: number;
}

interface Placed {
  /** From 1. */
  readonly line: number;
  readonly scope: Scope;
  /** The command, the script or the file's content. */
  readonly text: string;
  readonly skipReason?: string;
  /** It is skipped if one of these holds. Other steps may share them. */
  readonly tests?: readonly TestStep[];
  /** The adapter whose interpreter runs the step, if one does. */
  readonly adapter?: ResolvedAdapter;
  /** Set once the steps before it are known. */
  effects?: Effects;
}

/** Where a command's output lives. Its numbers are places among the block's lines. */
export interface Slot {
  readonly block: CodeBlock;
  /** The place of each expected line; psql's may stand between lines of input. */
  readonly places: readonly number[];
  /** Where the command ends, and so where output goes if it has none. */
  readonly inputEnd: number;
  /** For result comments: what stands before the output on each of those lines, its mark included. */
  readonly leads?: readonly { readonly code: string; readonly mark: string }[];
}

/** A shell command that opens a REPL, which then runs the commands of `guestSession`. */
export interface HandOver {
  readonly guest: ResolvedAdapter;
  readonly guestSession: string;
  readonly call: PlainCall;
}

export interface CommandStep extends Placed {
  readonly kind: "command";
  readonly adapter: ResolvedAdapter;
  readonly rules: MatchRules;
  /** The lines that the page shows for it, with any comments and blank lines after them. */
  readonly expected: readonly string[];
  readonly slot: Slot;
  /** How its block was read, with `start` at its own prompt; absent unless its output stands under it. */
  readonly opening?: Opening;
  readonly isLastInBlock?: boolean;
  readonly handOver?: HandOver;
  /** Given if it was pasted. */
  readonly mode?: Request["mode"];
  /** The block that shows its output along with that of later commands, the last of which is compared. */
  readonly joins?: CodeBlock;
  /** Whether the page says that it fails. */
  readonly mustFail?: boolean;
  /** A warning about how it was read. */
  readonly doubt?: string;
  readonly staysRunning?: boolean;
  /** The file that its shown output is written to. */
  readonly showsFile?: string;
  /** For how many seconds it is repeated until it passes. */
  readonly retry?: number;
  /** The command after it, which may show its status with `$?`. */
  nextCommand?: string;
  /** The lines of the next block, if that is not read: it may show this output. */
  followedBy?: readonly string[];
}

export interface ScriptStep extends Placed {
  readonly kind: "setup" | "teardown";
  readonly adapter: ResolvedAdapter;
  /** Whether it is its format's own, and its interpreter refuses what follows if it fails. */
  readonly isPrelude?: boolean;
}

/** A condition for the rest of its block: `if` is a shell command, and `unless` an expression. */
export interface TestStep extends Placed {
  readonly kind: "if" | "unless";
  readonly adapter: ResolvedAdapter;
  /** Given if it is a mark's, and so covers only the steps that list it: why those are skipped. */
  readonly reason?: string;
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

export type Step =
  | CommandStep
  | ScriptStep
  | TestStep
  | FileStep
  | RunStep;

/** Whether the step is an example, and so counted, rather than preparation for one. */
export function isExample(
  step: Step,
): step is CommandStep | RunStep {
  return step.kind === "command" || step.kind === "run";
}

/** Whether the step is a condition for the rest of its block. */
export function isTest(step: Step): boolean {
  return (step.kind === "if" || step.kind === "unless") && !step.reason;
}

/** What reports, and the baseline, know a step by. */
export function commandOf(step: Step): string {
  return step.kind === "file" ? `file=${step.path}` : step.text.trimEnd();
}

/** What reports give as the step's adapter. */
export function adapterNameOf(step: Step): string {
  return step.adapter?.name ?? step.kind;
}

/** Names an interpreter among those of a document. */
export function sessionKey(
  adapter: ResolvedAdapter | undefined,
  session: string,
): string {
  return `${adapter?.name}\0${adapter?.command[0]}\0${session}`;
}

/** No directive can give a name with a NUL in it. */
export function guestSessionAt(line: number): string {
  return `\0${line}`;
}

export function isGuestSession(session: string): boolean {
  return session.startsWith("\0");
}

export function sessionKeyOf({ adapter, scope }: Step): string {
  return sessionKey(adapter, scope.session);
}

export function skipped(steps: readonly Step[], skipReason: string): Step[] {
  return steps.map((step) => ({ ...step, skipReason }));
}
