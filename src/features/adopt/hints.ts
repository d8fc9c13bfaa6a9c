/** The proposals as a plain run gives them: untried, as hints. */
import { hasFailed } from "../../core/judge/outcome.ts";
import type { Document } from "../../core/read/read.ts";
import { adapterAdvice, promptIn } from "../../guess/unknown_repl.ts";
import { type FileResult, isNewFailure } from "../../report/results.ts";
import { optionsOf } from "./config.ts";
import type { Offer } from "./offer.ts";
import { pageOf, sampleOf, withResults } from "./page.ts";
import { projectFiles } from "./project_files.ts";
import { HINTED, offersFor } from "./proposals.ts";
import { pytestAdvice } from "./pytest.ts";
import { flow } from "./yaml_text.ts";

/** Each looks at every block of its page. */
const MOST_HINTS = 50;

function hintFor(offer: Offer): string {
  const config = Object.entries(optionsOf([offer]))
    .map(([name, value]) => `${name}: ${flow(value)}`).join(" and ");
  return `try ${config} in rehearse.yaml (${offer.why})`;
}

/** The file's result, with each hint that a proposal has. `top` is the config's folder. */
export function withHints<File extends Pick<FileResult, "commands" | "unread">>(
  file: File,
  document: Document,
  top: string,
): File {
  const failures = file.commands.filter(isNewFailure).slice(0, MOST_HINTS);
  const isWanted = failures.length + file.unread.length > 0;
  if (!isWanted || document.profile?.stepsOf) return file;
  const results = file.commands.filter((each) =>
    !hasFailed(each) || failures.includes(each)
  );
  const page = withResults(pageOf(document, top, projectFiles(top)), results);
  const byCommand = new Map<number, Offer>();
  const byBlock = new Map<number | undefined, Offer>();
  for (const offer of offersFor(page, [page], HINTED).reverse()) {
    const [{ prompt, output } = {}] = offer.options.blocks ?? [];
    for (const step of offer.targets) {
      byCommand.set(step.line, offer);
      if (prompt || output) byBlock.set(step.scope.block, offer);
      if (output) byBlock.set(sampleOf(page, step)?.next?.block.line, offer);
    }
  }
  const commands = file.commands.map((result) => {
    if (!failures.includes(result)) return result;
    const offer = byCommand.get(result.line);
    const [pytest] = pytestAdvice(page, result.step);
    const hints = [pytest?.hint, offer ? hintFor(offer) : result.hint];
    const hint = hints.filter(Boolean).join("; otherwise, ") || undefined;
    return { ...result, hint };
  });
  const unread = file.unread.map((block) => {
    const offer = byBlock.get(block.line);
    const { block: code } = page.samples.get(block.line) ?? {};
    if (!offer || !code) return block;
    const prompt = promptIn(code.lines);
    const cures = ["nothing selects it", hintFor(offer)];
    // Nothing tells a shell's `>` from that of a REPL, so both cures are given.
    const advice = prompt && adapterAdvice(prompt, { tag: code.language });
    if (advice) cures.push(`if it is a REPL's, ${advice}`);
    return { ...block, reason: cures.join("; ") };
  });
  return { ...file, commands, unread };
}
