import type { FormatEntry } from "../../formats/index.ts";
import type { Tolerance } from "../match/tolerance.ts";
import type { CodeBlock, ExampleGroup, Format } from "../model/blocks.ts";
import type { Effects } from "../model/effects.ts";
import { RehearseError } from "../model/errors.ts";
import type { Unread } from "../model/report_data.ts";
import {
  blockSteps,
  groupSetupStep,
  scriptStep,
  withShownFile,
  withSkips,
} from "./block_steps.ts";
import {
  type BlockContext,
  blockContextOf,
  type ReadContext,
} from "./context.ts";
import { entriesOf, type PageEntry } from "./entries.ts";
import { isMarkedOff } from "./marks.ts";
import { asReaderSees, hasUnknownOutput, stepsInPlaceOf } from "./markup.ts";
import { mayBeOutput, withOutput } from "./output_block.ts";
import { onlyInstalls } from "../../guess/installing.ts";
import { withoutRemoteCommands } from "../../guess/remote_shells.ts";
import {
  adapterNameOf,
  isExample,
  sessionKeyOf,
  skipped,
  type Step,
} from "./steps.ts";
import { Transcripts } from "./transcripts.ts";
import {
  unreadFor,
  unreadOf,
  unreadParagraph,
  unreadResultOf,
} from "./unread.ts";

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

/** Gives each command what it depends on in the commands around it. */
function linked(steps: readonly Step[]): Step[] {
  const tolerances = new Map<string, Tolerance>();
  const readers = new Map<string, ((text: string) => Effects) | undefined>();
  let previous: Step | undefined;
  let key = "";
  return steps.map((step) => {
    const isSameSession = step.adapter === previous?.adapter &&
      step.scope.session === previous?.scope.session;
    if (!isSameSession) key = sessionKeyOf(step);
    if (!readers.has(key)) {
      const { semantics, effectsOf } = step.adapter ?? {};
      readers.set(key, semantics?.effectsReader() ?? effectsOf);
      readers.get(key)?.(step.scope.settings.setup[adapterNameOf(step)] ?? "");
    }
    step.effects = readers.get(key)?.(step.text);
    const tolerance = tolerances.get(key);
    const next = step.adapter?.semantics?.toleranceAfter?.(step.text);
    if (next) tolerances.set(key, next);
    if (previous?.kind === "command") {
      previous.statusShownNext = step.effects?.readsStatus;
    }
    return previous = tolerance && step.kind === "command"
      ? { ...step, rules: { ...step.rules, tolerance } }
      : step;
  });
}

/** Turns a document's blocks into the steps to run, in order; throws if it cannot be run as it stands. */
export function readSteps(
  groups: readonly ExampleGroup[],
  context: ReadContext,
): Reading {
  const { path, profile, settings } = context;
  const isSkipped = settings.skip.includes(true);
  let group: PageEntry["group"];
  const byBlock: Step[][] = [];
  const unread: Unread[] = [];
  const installers: Unread[] = [];
  const stepless: BlockContext[] = [];
  const usedRules = new Set<string>();
  const transcripts = new Transcripts();
  /** The example that a later block may show the output of. */
  let example: { at: number; headings: PageEntry["headings"] } | undefined;

  /** Gives the block to that example, if it is its output and there is room for it. */
  function isTaken(block: CodeBlock, scope: BlockContext): boolean {
    const { entry } = scope;
    const isNear = example?.headings === entry.headings && !profile?.stepsOf;
    const isAdjacent = entry.isAdjacent && example?.at === byBlock.length - 1;
    const steps = example && isNear &&
      withOutput(byBlock[example.at], block, isAdjacent, scope);
    if (!example || !steps) return false;
    byBlock[example.at] = steps;
    example = undefined;
    return true;
  }

  function count(missed: Unread[], { block, headings }: PageEntry): void {
    if (missed.length === 0) return;
    const lines = block.kind === "code" ? block.lines : block.text.split("\n");
    if (onlyInstalls(lines, headings)) {
      const reason = "it only installs software, so it is not counted";
      installers.push({ ...missed[0], reason });
    } else unread.push(...missed);
  }

  const adapted = groups.map(({ setup, blocks }) => ({
    setup,
    blocks: profile ? [...profile.blocks(blocks, context)] : blocks,
  }));
  for (const entry of entriesOf(adapted, context)) {
    const { block, directive, place, headings } = entry;
    if (entry.group && entry.group !== group && !isSkipped) {
      group = entry.group;
      byBlock.push([groupSetupStep(group, entry, context)]);
    }
    for (const rule of entry.rules) usedRules.add(rule);
    const scope = blockContextOf(entry, context);
    if (block.kind !== "code") {
      const script = directive.roles?.script;
      if (script) byBlock.push([withSkips(scriptStep(script, scope), entry)]);
      else if (!block.table || !isTaken(block.table, scope)) {
        const missed = unreadParagraph(block, context.source);
        if (missed.length > 0) stepless.push(scope);
        count(missed, entry);
      }
      continue;
    }
    if (mayBeOutput(block, directive) && isTaken(block, scope)) {
      if (block.markup) unread.push(unreadFor(block, block.markup.reason));
      continue;
    }
    if (entry.written?.roles?.output) {
      throw new RehearseError(
        `${place}: output needs an example above it, under the same heading, that shows no output of its own`,
      );
    }
    const standIns = block.markup && stepsInPlaceOf(block, scope);
    const steps = directive.roles?.output || block.unread || entry.isLeftOut
      ? []
      : standIns ?? blockSteps(block, scope, context, transcripts);
    const { guard = {} } = directive;
    const skip = guard.skip || isMarkedOff(block, guard);
    const isMissed = steps.length === 0 ||
      (block.markup && (standIns || steps.some(hasUnknownOutput)));
    const missed = isMissed && !skip ? unreadOf(block, scope) : [];
    const previous = byBlock.at(-1)?.at(-1);
    if (steps.length === 0 && previous?.kind === "command") {
      previous.followedBy = block.lines;
    }
    if (directive.roles?.source) example = undefined;
    else if (steps.some(isExample) || skip) {
      example = { at: byBlock.length, headings };
    } else if (missed.length > 0) example = undefined;
    for (const { scope } of steps) {
      for (const rule of scope.rules) usedRules.add(rule);
    }
    const skipsOpener = steps.some((step) =>
      step.kind === "command" && step.handOver && step.skipReason
    );
    if (skip || skipsOpener) transcripts.forgetGuestOf(block);
    if (steps.length === 0) stepless.push(scope);
    count(missed, entry);
    byBlock.push(steps);
  }
  const all = byBlock.flat().map(asReaderSees).flatMap((step) =>
    withShownFile(step, path)
  );
  const steps = withoutRemoteCommands(
    linked(profile?.steps(all, context) ?? all),
  );
  const isCounted = !isSkipped && settings.unread !== "ignore";
  return {
    usedRules,
    stepless,
    steps: isSkipped ? skipped(steps, "its page is skipped") : steps,
    unread: isCounted
      ? [...unread, ...steps.flatMap(unreadResultOf)].sort((a, b) =>
        a.line - b.line
      )
      : [],
    installers: isCounted ? installers : [],
  };
}

/** The steps to run. Those after the chosen ones are skipped, so that a teardown knows of a `cd` that it lacks. */
export function stepsToRun({ steps, selection }: Document): readonly Step[] {
  if (!selection) return steps;
  const last = [...selection.chosen].at(-1) ?? 0;
  return steps.flatMap((step, at) =>
    selection.needed.has(at)
      ? step
      : at > last
      ? skipped([step], "it stands after the chosen line")
      : []
  );
}
