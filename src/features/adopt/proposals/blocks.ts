/** Proposals that read blocks which are not read yet. */
import { isTranscriptTag, SHELL_TAG } from "../../../../shells/index.ts";
import { escapeRegExp } from "../../../core/match/kinds.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import { isExample, type Step } from "../../../core/read/steps.ts";
import { isAttached, namesPrograms, pasted, promptOf } from "../code.ts";
import type { Offer } from "../offer.ts";
import {
  isFree,
  likeness,
  type Page,
  type Sample,
  showsOutput,
  stepsUnder,
} from "../page.ts";
import { callsOwnProgram } from "./programs.ts";

function freeBlocks({ samples }: Page): Sample[] {
  return [...samples.values()].filter(isFree);
}

function mayBeShell({ block: { language } }: Sample): boolean {
  return /^(|te?xt)$/.test(language) || SHELL_TAG.test(language) ||
    isTranscriptTag(language);
}

/** Blocks with the prompt of a bundled REPL that is installed. */
export function* dormantRepl(page: Page): Generator<Offer> {
  const { document, project } = page;
  for (const adapter of document.adapters.values()) {
    const { name, isOptIn, command: [program] } = adapter;
    if (!isOptIn || !project.hasProgram(program)) continue;
    const adapters = new Map(document.adapters)
      .set(name, { ...adapter, isOptIn: false });
    const steps = freeBlocks(page).filter(({ role }) => role === "unread")
      .flatMap((sample) => stepsUnder({ ...document, adapters }, sample, {}));
    const targets = steps.filter((step) => step.adapter?.name === name);
    if (targets.length === 0) continue;
    const why = `transcripts of ${name}`;
    yield { why, targets, steps: targets, options: { use: [name] } };
  }
}

/** A block that opens with a prompt which is not known. */
export function* ownPrompt(page: Page): Generator<Offer> {
  for (const sample of freeBlocks(page).filter(mayBeShell)) {
    const first = promptOf(sample.text);
    if (!first) continue;
    // A prompt that shows its folder changes from line to line.
    const prompt = [
      ...new Set(
        sample.block.lines.flatMap((line) => promptOf(line) ?? []).filter((
          other,
        ) => other[0] === first[0] && other.at(-1) === first.at(-1)),
      ),
    ];
    const directive = { prompt };
    const steps = stepsUnder(page.document, sample, directive);
    // npm and diff print lines that open with ">".
    if (!namesPrograms(page, steps, true)) continue;
    const sign = { contains: `^${escapeRegExp(first)} ` };
    yield {
      why: "a prompt of the page's own",
      targets: steps,
      steps,
      selections: [{ sample, directive, sign }],
    };
  }
}

/** Code that shows its own results: in comments, in a table below it, or as a transcript that waits to be selected. */
export function* resultsInBlock(page: Page): Generator<Offer> {
  const read = Map.groupBy(page.document.steps, ({ scope }) => scope.block);
  const shown = (steps: readonly Step[]) => steps.filter(showsOutput);
  for (const sample of page.samples.values()) {
    const { table } = sample;
    const usual = read.get(sample.block.line) ?? pasted(page, sample);
    const [first] = usual.filter(isExample);
    if (!first) continue;
    const paste = sample.role === "read" ? {} : { paste: true };
    const offer = (why: string, steps: readonly Step[], more: BlockRule) => {
      const mark = shown(steps).filter(isExample)[0]?.slot.leads?.[0].mark;
      const sign = mark && !more.results
        ? { contains: escapeRegExp(mark) }
        : undefined;
      const directive = { ...paste, ...more };
      const selections = [{ sample, directive, sign }];
      return { why, targets: steps, steps, selections };
    };
    const plain: BlockRule = { results: "plain" };
    const withPlain = first.mode && !first.adapter?.isShell
      ? stepsUnder(page.document, sample, { ...paste, ...plain })
      : [];
    if (shown(withPlain).length > shown(usual).length) {
      yield offer("results in plain comments", withPlain, plain);
    }
    if (sample.role === "read") continue;
    if (shown(usual).length > 0) {
      yield offer(
        first.mode ? "results in comments" : "transcripts",
        usual,
        {},
      );
    } else if (table && first.adapter?.paste?.takesTable) {
      yield offer("queries with a table below", usual, {});
    }
  }
}

/** Whether a block that follows an example is more likely the next example than its output. */
function isExampleItself(page: Page, sample: Sample): boolean {
  const { block, next } = sample;
  if (block.isCell) return true;
  if (isAttached(sample) && !isAttached(next)) return false;
  const steps = pasted(page, sample);
  if (steps.length === 0 || steps.some(showsOutput)) return steps.length > 0;
  if (steps[0].adapter?.isShell) {
    const others = steps.filter((step) => !callsOwnProgram(page, step));
    return namesPrograms(page, others);
  }
  // Under a tag such as js, it may be what the example prints.
  if (steps[0].adapter?.paste?.isLiteral?.(sample.text.trim())) return false;
  return !sample.paragraph?.endsWith(":") ||
    (next !== undefined && isFree(next) && pasted(page, next).length === 0);
}

/** An example that shows no output, and then a block that is no example. */
export function* outputInNextBlock(page: Page): Generator<Offer> {
  const read = Map.groupBy(page.document.steps, ({ scope }) => scope.block);
  const results = Map.groupBy(page.results, ({ step }) => step.scope.block);
  const outputs = new Set<Sample>();
  for (const sample of freeBlocks(page)) {
    const example = sample.previous;
    if (!example || outputs.has(example) || promptOf(sample.text)) continue;
    const { line } = example.block;
    const steps = read.get(line) ?? pasted(page, example);
    const last = steps.at(-1);
    if (last?.kind !== "command" || last.skipReason || showsOutput(last)) {
      continue;
    }
    // What a transcript prints is known already.
    const printed = results.get(line)?.filter(({ step }) => !showsOutput(step))
      .map(({ actual }) => actual).join("\n") ?? "";
    if (read.has(line) && likeness(printed, sample.text) < 0.3) continue;
    if (isExampleItself(page, sample)) continue;
    outputs.add(sample);
    yield {
      why: "output in the next block",
      targets: [last],
      steps: read.has(line) ? [] : steps,
      selections: [
        ...read.has(line)
          ? []
          : [{ sample: example, directive: { paste: true } }],
        { sample, directive: { output: true } },
      ],
    };
  }
}
