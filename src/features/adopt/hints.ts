/** The proposals as a plain run gives them: untried, as hints. */
import { hasFailed } from "../../core/judge/outcome.ts";
import type { Document } from "../../core/read/read.ts";
import { adapterAdvice, promptIn } from "../../guess/unknown_repl.ts";
import type { FileResult } from "../../report/results.ts";
import { optionsOf } from "./config.ts";
import { inline } from "./config_text.ts";
import type { Offer } from "./offer.ts";
import { pageOf } from "./page.ts";
import { projectFiles } from "./project_files.ts";
import { offersFor, PROJECT_PROPOSALS, READINGS } from "./proposals.ts";
import { withPytestHint } from "./pytest.ts";

/** Each looks at every block of its page. */
const MOST_HINTS = 50;

function hintFor(offer: Offer): string {
  const config = Object.entries(optionsOf([offer], {}))
    .map(([name, value]) => `${name}: ${inline(value)}`).join(" and ");
  return `try ${config} in rehearse.yaml (${offer.why})`;
}

/** The file's result, with each hint that a proposal has. `top` is the config's folder. */
export function withHints<File extends Pick<FileResult, "commands" | "unread">>(
  file: File,
  document: Document,
  top: string,
): File {
  const failures = new Set(
    file.commands.filter((each) =>
      hasFailed(each) && !each.baselineMatch?.excuse
    ).slice(0, MOST_HINTS),
  );
  const page = {
    ...pageOf(document, top, projectFiles(top)),
    results: file.commands.filter((each) =>
      failures.has(each) || !hasFailed(each)
    ),
  };
  const offers = PROJECT_PROPOSALS.flatMap((propose) => propose([page]))
    .concat(offersFor(page, [page], READINGS));
  const byCommand = new Map<number, Offer>();
  const byBlock = new Map<number, Offer>();
  for (const offer of offers.reverse()) {
    const { blocks = [], terminal, results } = offer.options;
    // The failure's own hint names the terminal, and a block's own reason says how to paste it or turn on its REPL.
    if (terminal || results) continue;
    for (const { line, scope } of offer.targets) {
      if (!blocks.some((rule) => rule.results)) byCommand.set(line, offer);
      if (!blocks.some(({ prompt, output }) => prompt || output)) continue;
      const next = page.samples.get(scope.block)?.next;
      byBlock.set(scope.block, offer);
      if (next && blocks[0].output) byBlock.set(next.block.line, offer);
    }
  }
  return {
    ...file,
    commands: file.commands.map((result) => {
      if (!failures.has(result)) return result;
      const offer = byCommand.get(result.line);
      const hint = offer ? hintFor(offer) : result.hint;
      return { ...result, hint: withPytestHint(hint, result.step, page) };
    }),
    unread: file.unread.map((unread) => {
      const offer = byBlock.get(unread.line);
      if (!offer) return unread;
      // Nothing tells a shell's `>` from that of a REPL, so both cures are given.
      const { lines = [], language: tag } =
        page.samples.get(unread.line)?.block ?? {};
      const prompt = promptIn(lines);
      const other = prompt
        ? `; if it is a REPL's, ${adapterAdvice(prompt, { tag })}`
        : "";
      return {
        ...unread,
        reason: `nothing selects it; ${hintFor(offer)}${other}`,
      };
    }),
  };
}
