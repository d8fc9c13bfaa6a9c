/** Which blocks may be run on trial. A line that may be output must never run. */
import { SHELL_TAG } from "../../../shells/index.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import { isExample, type Step } from "../../core/read/steps.ts";
import { FAMILIAR_PROMPT } from "../../guess/familiar_prompts.ts";
import { callsOf, type Page, type Sample } from "./page.ts";
import type { Offer } from "./offer.ts";
import { blockUnder, pageUnder } from "./reading.ts";

/** `>`, an arrow such as `▶`, or a name that ends as a shell's prompt does, such as `box:~$`. */
const PROMPT = /^(\$?>|[›»λ＄∴⚡→⇒▶-▻❭-❱➔-➾⟩]|[\w~/[(]\S*[$#%]) +\S/u;

/** Some pages set the prompt off from the output. */
const INDENTED_PROMPT = /^( +\$) +\S/;

const BUILTINS =
  /^(\.|:|\[\[?|alias|cd|declare|eval|exec|export|local|popd|pushd|read|return|set|shift|shopt|source|trap|type|ulimit|umask|unset|wait)$/;
/** Any other word that stands alone on its line may be a file in a listing. */
const USUALLY_ALONE = /^(ls|pwd|make|cd|popd|wait)$/;

export const ANNOUNCES_OUTPUT =
  /\b(output|print|show|see|result|return|give|yield|produce|display|get)(s|ed)?\b[^.]{0,30}$/i;

/** "It prints:" leaves no doubt, whatever the tag of the block below it. */
const ENDS_IN_OUTPUT = /\b(outputs?|prints|will print)\W*$/i;

export function promptOf(line: string): string | undefined {
  const familiar = FAMILIAR_PROMPT.exec(line)?.[1];
  return familiar && /[^=][$#%]$/.test(familiar)
    ? familiar
    : (PROMPT.exec(line) ?? INDENTED_PROMPT.exec(line))?.[1];
}

/** Whether a block stands directly under the one before it, in a style of its own, as output does. */
export function isAttached(sample: Sample | undefined): boolean {
  return sample !== undefined && sample.isAdjacent && !sample.block.language &&
    sample.block.info !== sample.previous?.block.info;
}

/** Whether each command names a program. With `mayLackOne`, the first one's may be missing, as the project's own often is. */
export function namesPrograms(
  { project }: Page,
  steps: readonly Step[],
  mayLackOne = false,
): boolean {
  const names = steps.flatMap((step) => callsOf(step)[0]?.[0] ?? []);
  return names.every((name) =>
    (mayLackOne && name === names[0] && /^\w[\w-]*$/.test(name)) ||
    BUILTINS.test(name) || name.startsWith("./") || project.hasProgram(name)
  );
}

/** Whether a block with no prompt holds only a shell's commands. */
function isScript(page: Page, sample: Sample, steps: readonly Step[]): boolean {
  const { block, paragraph = "" } = sample;
  const isTagged = SHELL_TAG.test(block.language);
  const isAnnounced = ANNOUNCES_OUTPUT.test(paragraph);
  const isDoubtful = steps.some(({ text }, at) =>
    /^[\w./-]+$/.test(text.trim()) && !USUALLY_ALONE.test(text.trim()) &&
    (at > 0 || !isTagged || isAnnounced)
  );
  if (isDoubtful || block.lines.some(promptOf)) return false;
  return namesPrograms(page, steps, isTagged) && (isTagged ||
    (steps.some((step) => callsOf(step)[0]?.length) &&
      (!isAnnounced || isAttached(sample.next))));
}

/** Whether these steps, which an offer has made of a block, hold no line that may be output. */
function isSurelyCode(
  page: Page,
  sample: Sample,
  steps: readonly Step[],
): boolean {
  const [{ mode, adapter, scope }] = steps.filter(isExample);
  // A transcript tells its commands from their output, but npm and diff print lines that open with ">".
  if (!mode) return !scope.settings.prompt || namesPrograms(page, steps, true);
  if (sample.previous && ENDS_IN_OUTPUT.test(sample.paragraph ?? "")) {
    return false;
  }
  return adapter?.isShell
    ? isScript(page, sample, steps)
    : !promptOf(sample.text);
}

/** The steps of a block that is not read yet, under a directive; none unless it is surely code. */
export function codeUnder(
  page: Page,
  sample: Sample,
  directive: BlockRule = { paste: true },
): readonly Step[] {
  const steps = sample.isFree ? blockUnder(page, sample, directive) : [];
  return steps.some(runs) && isSurelyCode(page, sample, steps) ? steps : [];
}

function runs(step: Step): boolean {
  return isExample(step) && !step.skipReason;
}

/** The blocks that offers read for the first time. Those that are not surely code are doubtful. */
export function newlyRead(page: Page, steps: readonly Step[]) {
  const byBlock = Map.groupBy(steps.filter(runs), ({ scope }) => scope.block);
  return [...byBlock].flatMap(([line, steps]) => {
    const sample = page.samples.get(line);
    const hasOtherPrompt =
      steps[0].scope.settings.prompt !== page.document.settings.prompt;
    return sample && (!sample.isRead || hasOtherPrompt)
      ? { sample, steps, isDoubtful: !isSurelyCode(page, sample, steps) }
      : [];
  });
}

/** One or two doubtful blocks are exceptions. If there are more, and they are the majority, the page has another convention. */
export function misreads(page: Page, offers: readonly Offer[]): boolean {
  const all = newlyRead(page, pageUnder(page, offers));
  const { length } = all.filter(({ isDoubtful }) => isDoubtful);
  return length > Math.max(2, all.length / 2);
}
