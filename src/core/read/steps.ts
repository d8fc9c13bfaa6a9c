import type {
  PlainCall,
  ResolvedAdapter,
  ResultLine,
} from "../adapter/adapter.ts";
import type { Cursor } from "../adapter/notation.ts";
import type { Settings } from "../config/settings.ts";
import type { MatchRules } from "../match/compare.ts";
import type { CodeBlock, GroupSetup, TextBlock } from "../model/blocks.ts";
import type { Effects } from "../model/effects.ts";
import type { Request } from "../session/driver.ts";

/** How a block is read as a transcript. `start` is the first of its lines that has the prompt. */
export interface Opening extends Omit<Cursor, "lines"> {
  readonly adapter: ResolvedAdapter;
}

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
  /** The headings that it stands under, outermost first. */
  readonly headings: readonly Heading[];
  /** The setup that gave it its names, if its format has groups of examples such as docstrings. */
  readonly group?: GroupSetup;
}

export type Heading = Required<Pick<TextBlock, "line" | "level" | "text">>;

interface PlacedStep {
  /** From 1. */
  readonly line: number;
  readonly scope: Scope;
  /** The command, the script or the file's content. */
  readonly text: string;
  readonly skipReason?: string;
  /** Any of these may skip it. Other steps may share them. */
  readonly conditions?: readonly Condition[];
  /** The adapter whose interpreter runs the step, if one does. */
  readonly adapter?: ResolvedAdapter;
  readonly effects?: Effects;
}

/** Where a command's output lives. Its numbers are places among the block's lines. */
export interface Slot {
  readonly block: CodeBlock;
  /** The place of each expected line; psql's may stand between lines of input. */
  readonly places: readonly number[];
  /** Where the command ends, and so where output goes if it has none. */
  readonly inputEnd: number;
  /** For result comments: what stands before the output on each of those lines, its mark included. */
  readonly leads?: readonly ResultLine[];
}

/** A shell command that opens a REPL, which then runs the commands of `guestSession`. */
export interface HandOver {
  readonly guest: ResolvedAdapter;
  readonly guestSession: string;
  readonly call: PlainCall;
}

/** What a page expects of an example. */
interface Expectation {
  readonly rules: MatchRules;
  /** The lines that the page shows for it, with any comments and blank lines after them. */
  readonly expected: readonly string[];
  readonly slot: Slot;
  /** How its block was read, with `start` at its own prompt; absent unless its output stands under it. */
  readonly opening?: Opening;
  readonly isLastInBlock?: boolean;
  /** Given if it was pasted. */
  readonly mode?: Request["mode"];
  readonly pasted?: Request["pasted"];
  /** The block that shows its output along with that of later commands, the last of which is compared. */
  readonly joins?: CodeBlock;
  /** Whether the page says that it fails. */
  readonly mustFail?: boolean;
  /** A warning about how it was read. */
  readonly doubt?: string;
  /** For how many seconds it is repeated until it passes. */
  readonly retry?: number;
  /** Whether the command after it shows its exit status, or that of each of its stages. */
  readonly statusShownNext?: Effects["readsStatus"];
  /** The lines of the next block, if that is not read: it may show this output. */
  readonly followedBy?: readonly string[];
}

export interface CommandStep extends PlacedStep, Expectation {
  readonly kind: "command";
  readonly adapter: ResolvedAdapter;
  readonly handOver?: HandOver;
  readonly staysRunning?: boolean;
  /** For a result in a pasted block: the id of its recording. */
  readonly watchedId?: number;
  /** The comments of its pasted block that only `results: plain` would take. They are never run. */
  readonly remarks?: readonly CommandStep[];
  /** The file that its shown output is written to. */
  readonly showsFile?: string;
}

export interface ScriptStep extends PlacedStep {
  readonly kind: "setup" | "teardown";
  readonly adapter: ResolvedAdapter;
  /** What messages show in place of its text, if the page's author did not write that. */
  readonly title?: string;
  /**
   * Whether it is a call of its interpreter's driver. If such a setup fails, the driver refuses what follows,
   * so nothing need wait for its verdict. Such a teardown needs no folder, and no new interpreter.
   */
  readonly guardsItself?: boolean;
  /** For a teardown: whether it runs as soon as its interpreter has no more to do. */
  readonly endsSession?: boolean;
  /** Whether its status does not count. */
  readonly mayFail?: true;
  /** Whether it comes from the `setup` option. */
  readonly isOption?: boolean;
}

/** Decides whether steps run: `if` is a shell command that must succeed, and `unless` an expression that must be false. */
export interface Condition extends PlacedStep {
  readonly kind: "if" | "unless";
  readonly adapter: ResolvedAdapter;
  /** Why they are skipped, if another tool's mark says. */
  readonly reason?: string;
}

export interface FileStep extends PlacedStep {
  readonly kind: "file";
  /** Relative to the working folder. */
  readonly path: string;
}

/** A whole block, run as a program. */
export interface RunStep extends PlacedStep, Expectation {
  readonly kind: "run";
  readonly command: readonly string[];
  readonly extension: string;
  /** A real folder in which it runs, in place of the page's working folder. */
  readonly folder?: string;
  /** The adapter whose program it is, if any. */
  readonly owner?: ResolvedAdapter;
}

/** A block that shows a file of the project. That file's text takes the place of output. */
export interface SourceStep extends PlacedStep, Expectation {
  readonly kind: "source";
  /** The page, from whose folder the file is found. */
  readonly document: string;
  /** `PATH` or `PATH#NAME`. */
  readonly target: string;
}

/** A step that is counted and reported, rather than preparation for one. */
export type Example = CommandStep | RunStep | SourceStep;

export type Step = Example | ScriptStep | Condition | FileStep;

/** A step while its page is being read. Later blocks, rules and marks still change it. */
export type Draft<Kind = Step> = { -readonly [Key in keyof Kind]: Kind[Key] };

export function isExample(step: Step): step is Draft<Example> {
  return step.kind === "command" || step.kind === "run" ||
    step.kind === "source";
}

/** False for a file that is only written or compared. */
export function runsText({ kind }: Step): boolean {
  return kind !== "file" && kind !== "source";
}

/** Whether its interpreter runs on a terminal: by the option, or because its adapter has no sentinel. */
export function wantsTerminal({ scope, adapter }: Step): boolean {
  return scope.settings.terminal ||
    (adapter !== undefined && !adapter.sentinel);
}

/** The line that opens the part of its page that starts afresh, as a docstring does or under `isolate`; 0 if the page is one part. */
export function isolatedPartOf(
  { settings, block, headings, group }: Scope,
): number {
  if (group && !group.isShared) return group.line;
  if (settings.isolate === "block") return block;
  return settings.isolate === "heading" ? headings.at(-1)?.line ?? 0 : 0;
}

/** The folder of a command such as `cd site && serve`, if that `cd` comes first and is its only one. */
export function firstFolderOf({ effects }: Step): string | undefined {
  const { calls: [first] = [], folderChanges = [] } = effects ?? {};
  return first?.words[0] === "cd" && folderChanges.length === 1
    ? folderChanges[0].target
    : undefined;
}

/** What reports, and the baseline, know a step by. */
export function commandOf(step: Step): string {
  return step.kind === "file" ? `file=${step.path}` : step.text.trimEnd();
}

/** What a message calls a step that is no example. */
export function scriptName(step: Step): string {
  if (step.kind === "if" || step.kind === "unless") return "the condition";
  if (step.kind === "file") return `writing ${step.path}`;
  if ("title" in step && step.title) return step.title;
  return "isOption" in step
    ? `the setup option for ${step.adapter.name}`
    : `the ${step.kind}`;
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
