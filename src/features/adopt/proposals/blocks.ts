/** Proposals that read blocks which are not read yet. Each names the convention that a block follows, and never the block. */
import { isTranscriptTag, SHELL_TAG } from "../../../../shells/index.ts";
import { escapeRegExp } from "../../../core/match/kinds.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import { isExample, type Step } from "../../../core/read/steps.ts";
import {
  ANNOUNCES_OUTPUT,
  codeUnder,
  isAttached,
  namesPrograms,
  promptOf,
} from "../code.ts";
import type { Offer } from "../offer.ts";
import { callsOf, type Page, type Sample, showsOutput } from "../page.ts";
import { blockUnder, pageUnder } from "../reading.ts";
import { isOwnProgram } from "./programs.ts";

/** A block that opens with no prompt, so that a transcript with the tag of output stays a transcript. */
const NO_PROMPT = String.raw`^(?<!\n)(?!\$ |>>> )`;

/** The selector for all the blocks of its kind. */
export function kindOf({ block: { language: tag, info } }: Sample): BlockRule {
  return !tag && info ? { info: `^${escapeRegExp(info)}$` } : { tag };
}

/** Blocks with the prompt of a bundled REPL that is installed. */
export function* dormantRepl(page: Page): Generator<Offer> {
  const lines = page.freeBlocks.flatMap(({ block }) => block.lines);
  for (const adapter of page.document.adapters.values()) {
    const { name, isOptIn, prompts, command: [program] } = adapter;
    const isShown = isOptIn &&
      prompts.some(({ pattern }) => lines.some((line) => pattern.test(line)));
    if (!isShown || !page.project.hasProgram(program)) continue;
    const options = { use: [name] };
    const targets = pageUnder(page, [{ options }])
      .filter(({ adapter }) => adapter?.name === name);
    yield { why: `transcripts of ${name}`, targets, options };
  }
}

function mayBeShell({ block: { language } }: Sample): boolean {
  return /^(|te?xt)$/.test(language) || SHELL_TAG.test(language) ||
    isTranscriptTag(language);
}

/** Blocks that open with a prompt which is not known. */
export function* ownPrompt(page: Page): Generator<Offer> {
  const free = page.freeBlocks.filter(mayBeShell);
  const prompts = new Set(
    free.flatMap(({ block }) =>
      block.lines.flatMap((line) => promptOf(line) ?? [])
    ),
  );
  for (const sample of free) {
    const first = promptOf(sample.text);
    if (!first) continue;
    // A prompt that shows its folder changes from line to line.
    const prompt = [...prompts].filter((other) =>
      other[0] === first[0] && other.at(-1) === first.at(-1)
    );
    const targets = codeUnder(page, sample, { prompt });
    if (targets.length === 0) continue;
    // Only on the block's first line: further down, "> " may be output.
    const contains = `^(?<!\\n)${escapeRegExp(first)} `;
    const rule = { ...kindOf(sample), contains, prompt };
    const why = "a prompt of the page's own";
    yield { why, targets, options: { blocks: [rule] } };
  }
}

/** A pattern for what shows that the block holds results: an arrow, a word such as `# Output:`, or a transcript's prompt. */
function signOf({ text }: Sample, steps: readonly Step[]): string | undefined {
  const [{ slot, adapter, mode }] = steps.filter(showsOutput).filter(isExample);
  const comment = adapter?.paste?.commentMark ?? "";
  const start = escapeRegExp(comment);
  const arrow = slot.leads?.[0]?.mark.slice(comment.length).trim();
  const word = RegExp(`${start} ?([A-Za-z]+:|[Tt]hrows)`).exec(text)?.[1];
  if (!mode) return `^${escapeRegExp(text.trimStart().split(/\s/)[0])} `;
  return (arrow || word) && `${start} ?${escapeRegExp(arrow || word || "")}`;
}

/** Code that shows its own results: in comments, in a table below it, or as a transcript that waits to be selected. */
export function* resultsInBlock(page: Page): Generator<Offer> {
  const read = Map.groupBy(page.document.steps, ({ scope }) => scope.block);
  const countShown = (steps: readonly Step[]) =>
    steps.filter(showsOutput).length;
  for (const sample of page.samples.values()) {
    const usual = read.get(sample.block.line) ?? codeUnder(page, sample);
    const [first] = usual.filter(isExample);
    if (!first) continue;
    const kind = kindOf(sample);
    const contains = !sample.isRead && countShown(usual) > 0 &&
      signOf(sample, usual);
    const { commentMark: mark, takesTable } = first.adapter?.paste ?? {};
    if (contains || (!sample.isRead && sample.hasTable && takesTable)) {
      const place = contains ? "comments" : "tables";
      const why = first.mode ? `results in ${place}` : "transcripts";
      const blocks = [{ ...kind, ...contains && { contains }, paste: true }];
      yield { why, targets: usual, options: { blocks } };
    }
    if (!first.mode || first.adapter?.isShell || !mark) continue;
    const plain = { paste: true, results: "plain" } as const;
    const targets = blockUnder(page, sample, plain);
    if (countShown(targets) <= countShown(usual)) continue;
    const literal = `${mark} ?([^A-Za-z ]|[Tt]rue|[Ff]alse)`;
    const options = sample.isRead
      ? { results: plain.results }
      : { blocks: [{ ...kind, contains: literal, ...plain }] };
    yield { why: "results in plain comments", targets, options };
  }
}

/** Whether a block that follows an example is more likely the next example than its output. */
function isExampleItself(page: Page, sample: Sample): boolean {
  const { block, next } = sample;
  if (block.isCell) return true;
  if (isAttached(sample) && !isAttached(next)) return false;
  const steps = codeUnder(page, sample);
  if (steps.length === 0 || steps.some(showsOutput)) return steps.length > 0;
  if (steps[0].adapter?.isShell) {
    const others = steps.filter((step) =>
      !isOwnProgram(page, callsOf(step)[0]?.[0])
    );
    return namesPrograms(page, others);
  }
  // Under a tag such as js, it may be what the example prints.
  if (steps[0].adapter?.paste?.isLiteral?.(sample.text.trim())) return false;
  return !sample.paragraph?.endsWith(":") ||
    (next?.isFree === true && codeUnder(page, next).length === 0);
}

/** A pattern for the words that announce a block as output: "prints", or else the end of "like this:". */
function announcementOf({ paragraph = "" }: Sample): string | undefined {
  const word = ANNOUNCES_OUTPUT.exec(paragraph)?.[1];
  const end = /\w+ \w+:+$/.exec(paragraph.slice(-80))?.[0];
  return word ? `\\b${word}[^.]*$` : end && `${end}$`;
}

/** How alike two texts are, from 0 to 1, by the words that they share. */
function likeness(a: string, b: string): number {
  const [first, second] = [a, b].map((one) =>
    new Set(one.match(/\w+|[^\w\s]+/g))
  );
  const shared = [...first].filter((word) => second.has(word));
  return shared.length / Math.max(first.size, second.size, 1);
}

/** An example that shows no output, and then a block that is no example. */
export function* outputInNextBlock(page: Page): Generator<Offer> {
  const read = Map.groupBy(page.document.steps, ({ scope }) => scope.block);
  const results = Map.groupBy(page.results, ({ step }) => step.scope.block);
  const outputs = new Map<Sample, Step>();
  for (const sample of page.freeBlocks) {
    const example = sample.previous;
    if (!example || outputs.has(example) || promptOf(sample.text)) continue;
    const { line } = example.block;
    const last = (read.get(line) ?? codeUnder(page, example)).at(-1);
    if (last?.kind !== "command" || last.skipReason || showsOutput(last)) {
      continue;
    }
    // What a transcript prints is known already.
    const printed = results.get(line)?.filter(({ step }) => !showsOutput(step))
      .map(({ actual }) => actual).join("\n") ?? "";
    if (read.has(line) && likeness(printed, sample.text) < 0.3) continue;
    if (!isExampleItself(page, sample)) outputs.set(sample, last);
  }
  const byKind = Map.groupBy(
    page.samples.values(),
    (each) => JSON.stringify(kindOf(each)),
  );
  for (const all of byKind.values()) {
    const own = all.filter((sample) => outputs.has(sample));
    const hasExample = all.some(({ next }) => next && outputs.has(next));
    // The kind alone is the convention only if most such blocks are output.
    const isUsual = !hasExample && own.length * 2 >= all.length;
    for (const sample of own) {
      const after = isUsual ? undefined : announcementOf(sample);
      if (hasExample && !after) continue;
      const mayHavePrompt = !kindOf(sample).info &&
        (after || mayBeShell(sample));
      const narrower = mayHavePrompt && { contains: NO_PROMPT };
      const kind = kindOf(sample.previous!);
      const next = kind.info ? {} : { "next-tag": sample.block.language };
      const blocks = [
        { ...kindOf(sample), ...after && { after }, ...narrower, output: true },
        ...sample.previous!.isRead ? [] : [{ ...kind, ...next, paste: true }],
      ];
      const why = "output in the next block";
      yield { why, targets: [outputs.get(sample)!], options: { blocks } };
    }
  }
}
