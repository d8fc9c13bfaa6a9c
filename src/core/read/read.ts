import type { FormatEntry } from "../../formats/index.ts";
import type { Tolerance } from "../match/tolerance.ts";
import type { CodeBlock, ExampleGroup, Format } from "../model/blocks.ts";
import type { Effects } from "../model/effects.ts";
import type { Unread } from "../model/report_data.ts";
import { skipRemoteCommands } from "../../guess/remote_shells.ts";
import { blockSteps, takeShownFile } from "./block_steps.ts";
import {
  type BlockContext,
  blockContextOf,
  faultAt,
  type ReadContext,
} from "./context.ts";
import { applyDirectives, isSkipped } from "./directing.ts";
import { entriesOf } from "./entries.ts";
import { hasUnknownOutput, showAsBuilt, stepsInPlaceOf } from "./markup.ts";
import { mayBeOutput, takeOutput } from "./output_block.ts";
import {
  adapterNameOf,
  type Draft,
  isExample,
  sessionKeyOf,
  skipped,
  type Step,
} from "./steps.ts";
import { Transcripts } from "./transcripts.ts";
import { isInstaller, unreadFor, unreadOf, unreadResultOf } from "./unread.ts";

/** What a document holds. */
export interface Reading {
  readonly steps: readonly Step[];
  readonly unread: readonly Unread[];
  /** The blocks that are not read and only install software. They are listed, but not counted. */
  readonly installers: readonly Unread[];
  /** The blocks that gave no step, counted or not, and the paragraphs that are unread. */
  readonly stepless: readonly BlockContext[];
  /** The places of the rules that selected a block. */
  readonly usedRules: ReadonlySet<string>;
}

/** Steps by their places, which a fix does not change. */
export interface Selection {
  /** The examples that are reported and fixed. */
  readonly chosen: ReadonlySet<number>;
  /** Those, and what must run with them. */
  readonly needed: ReadonlySet<number>;
  /** The needed ones that run only until one of them has called the function that holds a chosen result. */
  readonly callers: ReadonlySet<number>;
}

/** A document, read and ready to run. */
export interface Document extends ReadContext, Reading {
  /** As it was on disk. */
  readonly text: string;
  readonly format: Format;
  /** Whether it is a program's module, which shares its interpreter with others. */
  readonly isModule?: boolean;
  /** Given if only some of its examples are wanted. */
  readonly selection?: Selection;
  readonly spellDirective?: FormatEntry["directive"];
}

/** Whether the page goes on in the interpreters and the folder that the one before it has left. */
export function isChapter({ settings }: Document): boolean {
  return settings.isolate === "folder";
}

/** What reading remembers of one interpreter's commands. */
interface SessionSoFar {
  readonly readEffects?: (text: string) => Effects;
  tolerance?: Tolerance;
}

function startSession(step: Step): SessionSoFar {
  const { semantics, effectsOf } = step.adapter ?? {};
  const readEffects = semantics?.effectsReader() ?? effectsOf;
  readEffects?.(step.scope.settings.setup[adapterNameOf(step)] ?? "");
  return { readEffects };
}

/** Gives each command what it depends on in the commands around it. */
function link(steps: readonly Draft[]): void {
  const sessions = new Map<string, SessionSoFar>();
  let session: SessionSoFar = {};
  steps.forEach((step, at) => {
    const { adapter, scope, text } = step;
    const previous: Draft | undefined = steps[at - 1];
    if (scope !== previous?.scope || adapter !== previous.adapter) {
      const key = sessionKeyOf(step);
      session = sessions.get(key) ?? startSession(step);
      sessions.set(key, session);
    }
    const { readEffects, tolerance } = session;
    if (tolerance && step.kind === "command") {
      step.rules = { ...step.rules, tolerance };
    }
    session.tolerance = adapter?.semantics?.toleranceAfter?.(text) ?? tolerance;
    step.effects = readEffects?.(text);
    if (previous?.kind === "command") {
      previous.statusShownNext = step.effects?.readsStatus;
    }
  });
}

/** Reads a page's blocks in order. A later block may still change the steps of an earlier one. */
class PageReader {
  readonly steps: Draft[] = [];
  readonly unread: Unread[] = [];
  readonly installers: Unread[] = [];
  readonly stepless: BlockContext[] = [];
  readonly #transcripts = new Transcripts();
  /** The steps of the last code block. */
  #latest: readonly Draft[] = [];
  /** The example that a later block may show the output of. */
  #example: { steps: readonly Step[]; scope: BlockContext } | undefined;

  read(scope: BlockContext): void {
    const { block, place, written } = scope.entry;
    if (block.kind !== "code") {
      if (block.table && this.#isOutput(block.table, scope)) return;
      if (this.#count(scope)) this.stepless.push(scope);
    } else if (
      mayBeOutput(block, scope.directive) && this.#isOutput(block, scope)
    ) {
      if (block.markup) this.unread.push(unreadFor(block, block.markup.reason));
    } else if (written?.roles?.output) {
      const cause =
        "output needs an example above it, under the same heading, that shows no output of its own";
      throw faultAt(place, cause);
    } else this.#readCode(block, scope);
  }

  /** Gives the block to the example above, if it is its output and there is room for it. */
  #isOutput(block: CodeBlock, scope: BlockContext): boolean {
    const { headings, page, isAdjacent } = scope.entry;
    if (this.#example?.scope.headings !== headings || page.profile?.stepsOf) {
      return false;
    }
    const { steps } = this.#example;
    const isBelow = isAdjacent && steps === this.#latest;
    const isTaken = takeOutput(steps, block, isBelow, scope);
    if (isTaken) this.#example = undefined;
    return isTaken;
  }

  /** Notes the block as unread, and says so, if it looks like an example. */
  #count(scope: BlockContext): boolean {
    const missed = unreadOf(scope);
    if (!missed) return false;
    const reason = "it only installs software, so it is not counted";
    if (isInstaller(scope)) this.installers.push({ ...missed, reason });
    else this.unread.push(missed);
    return true;
  }

  #readCode(block: CodeBlock, scope: BlockContext): void {
    const { directive, isLeftOut } = scope;
    const { markup } = block;
    const standIns = markup && stepsInPlaceOf(block, scope);
    const isPassedOver = directive.roles?.output || block.unread || isLeftOut;
    const steps = isPassedOver
      ? []
      : standIns ?? blockSteps(block, scope, this.#transcripts);
    if (!isPassedOver && !standIns) applyDirectives(steps, block, scope);
    this.#transcripts.forgetSkipped(steps);
    const skip = isSkipped(block, directive);
    const isPartly = markup && (standIns || hasUnknownOutput(markup, steps));
    const isUnread = !skip && (steps.length === 0 || isPartly) &&
      this.#count(scope);
    if (directive.roles?.source) this.#example = undefined;
    else if (skip || steps.some(isExample)) this.#example = { steps, scope };
    else if (isUnread) this.#example = undefined;
    if (steps.length === 0) {
      const previous = this.#latest.at(-1);
      if (previous?.kind === "command") previous.followedBy = block.lines;
      this.stepless.push(scope);
    }
    steps.forEach((step) => this.steps.push(step));
    this.#latest = steps;
  }
}

/** Turns a document's blocks into the steps to run, in order; throws if it cannot be run as it stands. */
export function readSteps(
  groups: readonly ExampleGroup[],
  context: ReadContext,
): Reading {
  const { path, profile, settings, rules = [] } = context;
  const reader = new PageReader();
  const adapted = groups.map(({ setup, blocks }) => ({
    setup,
    blocks: profile ? [...profile.blocks(blocks, context)] : blocks,
  }));
  const scopes = entriesOf(adapted, context).map((entry) =>
    blockContextOf(entry)
  );
  scopes.forEach((scope) => reader.read(scope));
  let steps: Step[] = [];
  reader.steps.forEach((step) => {
    if (isExample(step)) showAsBuilt(step);
    if (step.kind === "command" && step.showsFile && !step.skipReason) {
      steps.push(takeShownFile(step, step.showsFile, path));
    }
    steps.push(step);
  });
  const ruled = rules.length > 0
    ? [...scopes, ...steps.map(({ scope }) => scope)]
    : [];
  const usedRules = new Set(ruled.flatMap(({ rules }) => rules));
  steps = profile?.steps(steps, context) ?? steps;
  link(steps);
  skipRemoteCommands(steps);
  const { unread, installers, stepless } = reader;
  const isPageSkipped = settings.skip.includes(true);
  if (isPageSkipped) steps = skipped(steps, "its page is skipped");
  const reading = { steps, unread, installers, stepless, usedRules };
  if (isPageSkipped || settings.unread === "ignore") {
    return { ...reading, unread: [], installers: [] };
  }
  steps.map(unreadResultOf).forEach((missed) => missed && unread.push(missed));
  unread.sort((a, b) => a.line - b.line);
  return reading;
}

/** The steps to run. Those after the chosen ones are skipped, so that a teardown knows of a `cd` that it lacks. */
export function stepsToRun({ steps, selection }: Document): readonly Step[] {
  if (!selection) return steps;
  const last = [...selection.chosen].at(-1) ?? 0;
  return steps.flatMap((step, at) => {
    if (selection.needed.has(at)) return step;
    return at > last ? skipped([step], "it stands after the chosen line") : [];
  });
}
