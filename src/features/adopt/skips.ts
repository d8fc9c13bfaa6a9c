/** What must not run. These lines of config need no proof, and are the only ones that may name a block by its own words. */
import { escapeRegExp } from "../../core/match/kinds.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import { isExample, type Step } from "../../core/read/steps.ts";
import { type Risk, risksOf } from "../../guess/risks.ts";
import { newlyRead } from "./code.ts";
import type { Placement } from "./config.ts";
import { callsOf, NOT_TO_RUN, sampleOf } from "./page.ts";
import type { PageSteps } from "./reading.ts";
import { literalGlob } from "./scope.ts";

const REMOTE = /:\/\/(?!localhost\b|127\.0\.0\.1\b)|\w@[\w.-]+:/;
const LOCAL = /\b(localhost|127\.0\.0\.1)\b/;
const LONGEST_PATTERN = 60;
const README = /(^|\/)readme\.\w+$/i;
const FOR_CONTRIBUTORS =
  /^\P{L}*((local )?develop(ment|ing)|contribut(e|ing)|hacking|for contributors|run(ning)? (the )?tests|releasing)\P{L}*$/iu;

/** A pattern for this whole line, or for the start of a long one. */
export function linePattern(line: string): string {
  const start = escapeRegExp(line.slice(0, LONGEST_PATTERN));
  return `^${start}${line.length > LONGEST_PATTERN ? "" : "$"}`;
}

/** The first of the `usual` patterns and the text's lines that is found in the text and in none of the others, or else the last. */
function patternFor(text: string, others: string[], usual: string[] = []) {
  const lines = text.split("\n").filter((line) => line.trim()).map(linePattern);
  return [...usual, ...lines].find((source) => {
    const pattern = new RegExp(source, "m");
    return pattern.test(text) && !others.some((other) => pattern.test(other));
  }) ?? lines.at(-1)!;
}

/** Whether a command that is marked `network` may stay on this machine, as `git clone ../other` does, and a push between repositories that the page has made. */
function mayBeLocal(step: Step, steps: readonly Step[]): boolean {
  const words = callsOf(step).flat();
  if (words.some((word) => REMOTE.test(word))) return false;
  if (words[0] !== "git") return words.some((word) => LOCAL.test(word));
  return words.includes("clone") ||
    steps.some(({ text }) => /\bgit init\b/.test(text));
}

/** The mark that keeps a step from running. In a sandboxed copy, deleting harms nothing, and a local command may be tried. */
function markOf(step: Step, steps: readonly Step[]): Risk | undefined {
  const { sandbox, workdir } = step.scope.settings;
  const isHarmless = ({ kind }: Risk) =>
    kind === "deletes" || (kind === "network" && mayBeLocal(step, steps));
  return risksOf(step).find((risk) =>
    !sandbox || workdir === "here" || !isHarmless(risk)
  );
}

/** The option `skip` for the commands that `--list` marks, by the words that they are marked for if that takes no other. */
function markedSkips(all: readonly PageSteps[]): Placement {
  const running = all.flatMap(({ steps }) =>
    steps.filter(({ kind, skipReason }) => !skipReason && kind !== "file")
      .map((step) => ({ text: step.text, mark: markOf(step, steps) }))
  );
  const others = running.flatMap(({ text, mark }) => mark ? [] : text);
  const skip: string[] = [];
  for (const { text, mark } of running) {
    if (!mark || skip.some((each) => RegExp(each, "m").test(text))) continue;
    const name = escapeRegExp(mark.name);
    const called = [`^${name}( |$)`, `\\b${name}\\(`, `\\b${name}( |$)`];
    skip.push(patternFor(text, others, [...called, `${name}.*[@:]`]));
  }
  const why = "--list marks these";
  return { offers: skip.length > 0 ? [{ why, options: { skip } }] : [] };
}

/** A rule for the blocks that another tool's mark turns off. */
function turnedOff({ page, steps }: PageSteps): BlockRule[] {
  const isOff = (step: Step) =>
    !step.skipReason && NOT_TO_RUN.test(sampleOf(page, step)?.block.info ?? "");
  return steps.some(isOff) ? [{ info: NOT_TO_RUN.source, skip: true }] : [];
}

/** Rules for the sections of a README that tell contributors what to type, such as `npm test` under "Development". */
function forContributors({ page, steps }: PageSteps): BlockRule[] {
  return steps.filter(({ adapter }) => adapter?.isShell)
    .flatMap(({ scope }) => scope.headings)
    .filter(({ text }) => README.test(page.path) && FOR_CONTRIBUTORS.test(text))
    .map(({ text }) => ({ heading: linePattern(text), skip: true }));
}

/** Rules that take a convention back from each block with a line that may be output. */
function exceptions({ page, steps }: PageSteps, all: readonly PageSteps[]) {
  const doubtful = newlyRead(page, steps).filter((each) => each.isDoubtful);
  if (doubtful.length === 0) return [];
  // One override serves several pages, so a rule must spare the blocks of them all.
  const others = new Set(
    all.flatMap(({ page, steps }) =>
      steps.flatMap((step) => sampleOf(page, step)?.text ?? [])
    ),
  );
  for (const { sample } of doubtful) others.delete(sample.text);
  return doubtful.map(({ sample, steps }): BlockRule => ({
    contains: patternFor(sample.text, [...others]),
    ...steps.filter(isExample)[0].mode ? { paste: false } : { prompt: ["$"] },
  }));
}

/** The skips and the exceptions that these steps call for. They must stand last. */
export function guardsFor(all: readonly PageSteps[]): Placement[] {
  function placed(why: string, rulesFor: typeof exceptions): Placement {
    const pages = all.map((each) => ({ ...each, blocks: rulesFor(each, all) }))
      .filter(({ blocks }) => blocks.length > 0);
    return {
      offers: pages.map(({ blocks }) => ({ why, options: { blocks } })),
      files: pages.map(({ page }) => literalGlob(page.path)),
    };
  }
  return [
    markedSkips(all),
    { offers: placed("marked as not to be run", turnedOff).offers },
    placed("for contributors", forContributors),
    placed("but these may be output", exceptions),
  ];
}
