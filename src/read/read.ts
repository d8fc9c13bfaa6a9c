import {
  combine,
  holdsDirective,
  parseDirective,
} from "../config/directive.ts";
import type { Tolerance } from "../match/tolerance.ts";
import type {
  Block,
  CodeBlock,
  Directive,
  Format,
  TextBlock,
} from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import type { Unread } from "../model/report_data.ts";
import { blockSteps, scriptStep, withSkipPatterns } from "./block_steps.ts";
import { type ReadContext, readersFor } from "./context.ts";
import { sessionKeyOf, type Step } from "./steps.ts";
import { unreadOf } from "./unread.ts";

/** What a document holds. */
export interface Reading {
  readonly steps: readonly Step[];
  readonly unread: readonly Unread[];
}

/** A document, read and ready to run. */
export interface Document extends ReadContext, Reading {
  /** As it was on disk. */
  readonly text: string;
  readonly format: Format;
}

/** A code block, or a comment that holds a script, with all that is said about it. */
interface Entry {
  readonly block: CodeBlock | TextBlock;
  readonly directive: Directive;
}

/** Pairs each code block with the directives above it. */
function* entriesOf(blocks: Iterable<Block>, path: string): Generator<Entry> {
  let pending: Directive | undefined;
  const orphan = () =>
    new RehearseError(
      `${pending?.place}: this directive needs a code block directly below it`,
    );
  for (const block of blocks) {
    const place = `${path}:${block.line}`;
    if (block.kind === "code") {
      const { implied = {} } = block;
      // Other directives pass over a script that the reader does not see.
      if (implied.script?.text !== undefined) {
        yield { block, directive: implied };
      } else {
        yield {
          block,
          directive: pending ? combine(implied, pending) : implied,
        };
        pending = undefined;
      }
    } else if (block.kind === "comment") {
      const directive = parseDirective(block.text, place);
      if (directive?.script?.text) yield { block, directive };
      else if (directive) pending = combine(pending, directive);
    } else if (block.kind === "fault") {
      throw new RehearseError(`${place}: ${block.text}`);
    } else if (holdsDirective(block.text)) {
      throw new RehearseError(`${place}: a directive must start its own line`);
    } else if (pending) throw orphan();
  }
  if (pending) throw orphan();
}

/** Gives each command what it depends on in the commands around it. */
function linked(steps: readonly Step[]): Step[] {
  const tolerances = new Map<string, Tolerance>();
  return steps.map((step, at) => {
    const tolerance = tolerances.size > 0
      ? tolerances.get(sessionKeyOf(step))
      : undefined;
    const next = step.adapter?.conduct?.toleranceAfter?.(step.text);
    if (next) tolerances.set(sessionKeyOf(step), next);
    if (step.kind !== "command") return step;
    step.nextCommand = steps[at + 1]?.text;
    return tolerance ? { ...step, rules: { ...step.rules, tolerance } } : step;
  });
}

/** Turns a document's blocks into the steps to run, in order; throws if it cannot be run as it stands. */
export function readSteps(
  blocks: readonly Block[],
  context: ReadContext,
): Reading {
  const { path, profile, settings } = context;
  const groups: Step[][] = [];
  const unread: Unread[] = [];
  for (
    const { block, directive } of entriesOf(
      profile?.adapt(blocks, context) ?? blocks,
      path,
    )
  ) {
    if (block.kind !== "code") {
      const { script, place = path } = directive;
      if (script) {
        groups.push([
          withSkipPatterns(
            scriptStep(script, block, place, readersFor({}, context)),
          ),
        ]);
      }
      continue;
    }
    const steps = blockSteps(block, directive, context);
    if (steps.length === 0 && !directive.skip) {
      unread.push(...unreadOf(block, readersFor(directive, context)));
      const previous = groups.at(-1)?.at(-1);
      if (previous?.kind === "command") previous.followedBy = block.lines;
    }
    groups.push(steps);
  }
  return {
    steps: linked(groups.flat()),
    unread: settings.unread === "ignore" ? [] : unread,
  };
}
