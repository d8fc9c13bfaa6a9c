import { RehearseError } from "../model/errors.ts";
import type { Tolerance } from "../match/tolerance.ts";
import { adapterOf } from "./steps.ts";
import {
  blockSteps,
  inlineScript,
  NEVER_RAN,
  type ReadContext,
  readersFor,
  skipped,
} from "./block_steps.ts";
import { type Block, scanBlocks } from "../formats/markdown.ts";
import {
  combine,
  type Directive,
  holdsDirective,
  isMdoctestComment,
  parseDirective,
} from "../config/directive.ts";
import { FENCE_LINE } from "../formats/markdown/tokens.ts";
import { findFrontMatter } from "../model/source.ts";
import type { CommandStep, Step, Unread } from "./steps.ts";
import { unreadOf } from "./unread.ts";

/** A document's steps, or the reason, with its place, why it cannot be run. */
export type Reading =
  | { readonly steps: readonly Step[]; readonly unread: readonly Unread[] }
  | { readonly fault: string };

/** MDX has no indented code, so a fence at any depth is a real one. */
function withIndentedFences(block: Block): Block[] {
  const isIndented = block.kind === "code" && block.line === block.offset + 1;
  return isIndented && block.rawLines.some((line) => FENCE_LINE.test(line))
    ? [...scanBlocks(block.lines, block.offset, block.fences)]
    : [block];
}

/** The blocks of a document, below its front matter. */
export function blocksOf(source: readonly string[], path: string): Block[] {
  const offset = (findFrontMatter(source)?.to ?? -1) + 1;
  const blocks = [...scanBlocks(source.slice(offset), offset)];
  return /\.mdx$/i.test(path) ? blocks.flatMap(withIndentedFences) : blocks;
}

export function hasMdoctestDirective(blocks: readonly Block[]): boolean {
  return blocks.some((block) =>
    block.kind === "comment" && isMdoctestComment(block.text)
  );
}

/** mdoctest does not know HTML, so pages hide fences in comments for it to run. */
function withHiddenFences(block: Block): Block[] {
  if (block.kind !== "comment" || !FENCE_LINE.test(block.text)) return [block];
  if (/^\s*(mdoctest|rehearse)\s*:/i.test(block.text)) return [block];
  const inside = scanBlocks(block.text.split("\n").slice(1), block.line);
  return [...inside].filter((each) =>
    each.kind === "code" && each.fences[0]?.close !== undefined
  );
}

/** Gives each command what it depends on in the commands around it. */
function linked(steps: readonly Step[]): Step[] {
  const tolerances = new Map<string, Tolerance>();
  return steps.map((step, at) => {
    const adapter = adapterOf(step);
    const key = `${adapter?.name} ${step.scope.session}`;
    const tolerance = tolerances.get(key);
    const next = tolerance ?? adapter?.conduct?.toleranceAfter?.(step.text);
    if (next) tolerances.set(key, next);
    if (step.kind !== "command") return step;
    const { transcript } = step;
    return {
      ...step,
      nextCommand: steps[at + 1]?.text,
      transcript: tolerance
        ? { ...transcript, rules: { ...transcript.rules, tolerance } }
        : transcript,
    };
  });
}

function stepsOf(blocks: readonly Block[], context: ReadContext): Reading {
  const all: Step[] = [];
  const unread: Unread[] = [];
  let previous: Step | undefined;
  let pending: Directive | undefined;
  // mdoctest takes the fence below a one-line setup for more setup, and never checks it.
  let isUnderOneLineSetup = false;

  function dropPending(): void {
    if (pending?.tool === "rehearse") {
      throw new RehearseError(
        `${pending.place}: this directive needs a code block directly below it`,
      );
    }
    pending = undefined;
  }

  for (const block of blocks) {
    const place = `${context.path}:${block.line}`;
    const wasUnderOneLineSetup = isUnderOneLineSetup;
    isUnderOneLineSetup = false;
    if (block.kind === "fault") {
      throw new RehearseError(`${place}: ${block.text}`);
    }
    if (block.kind === "code") {
      const steps = blockSteps(block, pending, context);
      if (steps.length === 0 && !pending?.skip) {
        unread.push(...unreadOf(block, readersFor(pending, context)));
        if (previous?.kind === "command" && previous === all.at(-1)) {
          const followed: CommandStep = {
            ...previous,
            followedBy: block.lines,
          };
          all[all.length - 1] = followed;
        }
      }
      previous = steps.at(-1);
      for (
        const step of wasUnderOneLineSetup
          ? skipped(
            steps,
            `${NEVER_RAN}: a one-line setup is directly above it`,
          )
          : steps
      ) all.push(step);
      pending = undefined;
    } else if (block.kind === "prose") {
      if (holdsDirective(block.text)) {
        throw new RehearseError(
          `${place}: a directive must start its own line`,
        );
      }
      dropPending();
    } else {
      const directive = parseDirective(block.text, place);
      if (
        pending?.tool === "mdoctest" && !pending.script &&
        directive?.tool !== "rehearse"
      ) dropPending();
      if (directive?.script?.text) {
        all.push(
          inlineScript(directive, directive.script, block.line, context),
        );
        isUnderOneLineSetup = directive.tool === "mdoctest" &&
          !block.text.includes("\n");
      } else if (directive) pending = combine(pending, directive);
    }
  }
  dropPending();
  const isCounted = context.settings.unread !== "ignore";
  return { steps: linked(all), unread: isCounted ? unread : [] };
}

/** Turns a document's blocks into the steps to run, in order. */
export function readSteps(
  blocks: readonly Block[],
  context: ReadContext,
): Reading {
  try {
    const visible = context.settings.compat
      ? blocks.flatMap(withHiddenFences)
      : blocks;
    return stepsOf(visible, context);
  } catch (error) {
    if (!(error instanceof RehearseError)) throw error;
    return { fault: error.message };
  }
}
