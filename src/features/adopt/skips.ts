/** What must not run. These lines of config need no proof, and are the only ones that may name a block by its own words. */
import { escapeRegExp } from "../../core/match/kinds.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import { isExample, type Step } from "../../core/read/steps.ts";
import { type Risk, risksOf } from "../../guess/risks.ts";
import { newlyRead } from "./code.ts";
import type { Offer } from "./offer.ts";
import { callsOf, NOT_TO_RUN, type Page, sampleOf } from "./page.ts";

/** A page, and the steps that it has under its offers. */
interface PageSteps {
  readonly page: Page;
  readonly steps: readonly Step[];
}

const REMOTE = /:\/\/(?!localhost\b|127\.0\.0\.1\b)|\w@[\w.-]+:/;
const LOCAL = /\b(localhost|127\.0\.0\.1)\b/;
const LONGEST_PATTERN = 60;

/** A pattern for this whole line, or for the start of a long one. */
export function linePattern(line: string): string {
  const start = escapeRegExp(line.slice(0, LONGEST_PATTERN));
  return `^${start}${line.length > LONGEST_PATTERN ? "" : "$"}`;
}

/** The first pattern that is found in the text and in none of the others, or else the last. */
function patternFor(
  text: string,
  patterns: readonly string[],
  others: readonly string[],
): string {
  return patterns.find((source) => {
    const pattern = new RegExp(source, "m");
    return pattern.test(text) && !others.some((other) => pattern.test(other));
  }) ?? patterns.at(-1)!;
}

function linePatterns(text: string): string[] {
  return text.split("\n").filter((line) => line.trim()).map(linePattern);
}

/** Whether a command that is marked `network` may stay on this machine, as `git clone ../other` does, and a push between repositories that the page has made. */
function mayBeLocal(step: Step, steps: readonly Step[]): boolean {
  const words = callsOf(step).flatMap(({ words }) => words);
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
export function markedSkips(all: readonly PageSteps[]): Offer[] {
  const running = all.flatMap(({ steps }) =>
    steps.filter(({ kind, skipReason }) => !skipReason && kind !== "file")
      .map((step) => ({ step, mark: markOf(step, steps) }))
  );
  const others = running.flatMap(({ step, mark }) => mark ? [] : step.text);
  const skip: string[] = [];
  for (const { step: { text }, mark } of running) {
    if (!mark || skip.some((each) => RegExp(each, "m").test(text))) continue;
    const name = escapeRegExp(mark.name);
    const usual = [
      `^${name}( |$)`,
      `\\b${name}\\(`,
      `\\b${name}( |$)`,
      `${name}.*[@:]`,
    ];
    skip.push(patternFor(text, [...usual, ...linePatterns(text)], others));
  }
  const isOff = all.some(({ page, steps }) =>
    steps.some((step) =>
      !step.skipReason &&
      RegExp(NOT_TO_RUN).test(sampleOf(page, step)?.block.info ?? "")
    )
  );
  const blocks = [{ info: NOT_TO_RUN, skip: true }];
  return [
    ...skip.length > 0
      ? [{ why: "--list marks these", options: { skip } }]
      : [],
    ...isOff ? [{ why: "marked as not to be run", options: { blocks } }] : [],
  ].map((offer) => ({ ...offer, targets: [] }));
}

/** Rules that take a convention back from each block with a line that may be output, and the pages that they are for. */
export function exceptionsFor(
  all: readonly PageSteps[],
): { paths: string[]; offers: Offer[] } {
  const pages = all.map(({ page, steps }) => ({
    page,
    steps,
    doubtful: newlyRead(page, steps).doubtful,
  })).filter(({ doubtful }) => doubtful.length > 0);
  const others = pages.flatMap(({ page, steps, doubtful }) => {
    const samples = new Set(
      steps.filter(isExample).map((step) => sampleOf(page, step)),
    );
    doubtful.forEach(({ sample }) => samples.delete(sample));
    return [...samples].flatMap((sample) => sample?.text ?? []);
  });
  const offers = pages.flatMap(({ doubtful }) => doubtful)
    .map(({ sample: { text }, steps }) => {
      const isPasted = steps.some((step) => isExample(step) && step.mode);
      const rule: BlockRule = {
        contains: patternFor(text, linePatterns(text), others),
        ...isPasted ? { paste: false } : { prompt: ["$"] },
      };
      const why = "but these may be output";
      return { why, targets: [], options: { blocks: [rule] } };
    });
  return { paths: pages.map(({ page }) => page.path), offers };
}
