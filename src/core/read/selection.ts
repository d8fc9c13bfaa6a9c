/** What `PATH:LINE` chooses. */
import type { Block, CodeBlock } from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import type { Document, Selection } from "./read.ts";
import { type Example, isExample, isolatedPartOf, type Step } from "./steps.ts";

/** Whether the line opens the block, or stands in it. */
function holds({ line: first, places }: CodeBlock, line: number): boolean {
  return line === first || (first < line && line <= (places.at(-1) ?? 0) + 1);
}

/** The examples that start at the line or stand under its heading; or else those of its block, or of its docstring. */
function examplesAt(
  line: number,
  examples: readonly Example[],
  block: Block | undefined,
): Example[] {
  const direct = examples.filter((step) =>
    step.line === line ||
    step.scope.headings.some((heading) => heading.line === line)
  );
  const inside = examples.filter(({ scope }) => scope.block === block?.line);
  const above = inside.reduce(
    (last, step) => step.line <= line ? Math.max(last, step.line) : last,
    0,
  );
  return [
    direct,
    inside.filter((step) => !above || step.line === above),
    examples.filter(({ slot }) => holds(slot.block, line)),
    examples.filter(({ scope }) => scope.group?.line === line),
  ].find(({ length }) => length > 0) ?? [];
}

/** In a module, a heading goes on from its first decorator to the line before its docstring. */
function definitionAt(line: number, { steps }: Document): number | undefined {
  const below = steps.find(({ scope: { group, headings } }) =>
    group && line < group.line && line >= (headings.at(-1)?.line ?? Infinity)
  );
  const start = below?.scope.headings.at(-1)?.line ?? line;
  // A later docstring's `testsetup` may have been moved up under this heading.
  const isPast = (step: Step) => step.line >= start && step.line <= line;
  return steps.some(isPast) ? undefined : start;
}

function noExampleAt(
  line: number,
  examples: readonly Example[],
  { path, unread }: Document,
  block: Block | undefined,
): RehearseError {
  const reason = unread.find((each) => each.line === block?.line)?.reason;
  const cause = reason
    ? `this block is not read (${reason})`
    : "there is no example at this line";
  const [nearest] = examples.toSorted((a, b) =>
    Math.abs(a.line - line) - Math.abs(b.line - line)
  );
  const command = nearest?.text.trim().split("\n")[0].slice(0, 60);
  const advice = nearest
    ? `the nearest example is ${path}:${nearest.line}: ${command}`
    : "the file has no examples";
  return new RehearseError(`${path}:${line}: ${cause}; ${advice}`);
}

/** Chooses the example at each line, or the section of a heading there; throws if a line has neither. */
export function selectionOf(
  document: Document,
  blocks: readonly Block[],
  lines: readonly number[],
): Selection {
  const { steps } = document;
  const examples = steps.filter(isExample);
  const blockAt = (line: number) =>
    blocks.findLast((each) => each.kind === "code" && holds(each, line));
  const named = new Set(lines.flatMap((line) => {
    const start = definitionAt(line, document) ?? line;
    const found = examplesAt(start, examples, blockAt(start));
    if (found.length > 0) return found;
    throw noExampleAt(line, examples, document, blockAt(line));
  }));
  // Output in a later block is compared with the last of its commands.
  const outputs = new Set([...named].flatMap(({ joins }) => joins ?? []));
  const isChosen = (step: Step) =>
    isExample(step) &&
    (named.has(step) || outputs.has(step.joins ?? step.slot.block));
  const placesOf = (test: (step: Step, at: number) => boolean) =>
    [...steps.keys()].filter((at) => test(steps[at], at));
  const chosen = placesOf(isChosen);
  // Nothing needs to run for a file to be compared.
  const running = chosen.filter((at) => steps[at].kind !== "source");
  const parts = steps.map(({ scope }) => isolatedPartOf(scope));
  const ends = new Map(running.map((at) => [parts[at], at]));
  const isInner = (step: Step) => isExample(step) && step.mode === "inner";
  const open = new Set(
    chosen.filter((at) => isInner(steps[at])).map((at) => parts[at]),
  );
  const isCaller = ({ kind }: Step, at: number) =>
    open.has(parts[at]) && at > (ends.get(parts[at]) ?? Infinity) &&
    kind !== "teardown";
  const isNeeded = (step: Step, at: number) => {
    const { group } = step.scope;
    // Any other result inside a function would keep the callers running.
    if (isInner(step) && open.size > 0) return isChosen(step);
    if (isCaller(step, at)) return true;
    if (step.kind === "teardown" && !group) return running.length > 0;
    // A group has its setups to itself, where a page replays them for each isolated part.
    const isOwn = group ? !group.isShared : isExample(step);
    const end = isOwn ? ends.get(parts[at]) : running.at(-1);
    return at <= (end ?? -1) || isChosen(step);
  };
  return {
    chosen: new Set(chosen),
    callers: new Set(placesOf(isCaller)),
    needed: new Set(placesOf(isNeeded)),
  };
}
