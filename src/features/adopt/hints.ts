/** The proposals as a plain run gives them: untried, as hints. */
import { hasFailed } from "../../core/judge/outcome.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import type { Document } from "../../core/read/read.ts";
import type { FileResult } from "../../report/results.ts";
import { readsItsTargets } from "./evidence.ts";
import { inline } from "./inline.ts";
import type { Offer } from "./offer.ts";
import { keyOf, type Page, pageOf } from "./page.ts";
import { projectFiles } from "./project_files.ts";
import { offersFor, READINGS } from "./proposals.ts";
import { rulesFor } from "./rules.ts";

/** Each looks at every block of its page. */
const MOST_HINTS = 50;

/** An offer as it would stand in the config. */
function configOf({ samples, document }: Page, offer: Offer): string {
  const { path } = document;
  const steps = [...document.steps, ...offer.steps ?? []];
  const blocks: BlockRule[] = rulesFor([{
    path,
    samples,
    steps,
    offers: [offer],
  }])
    .map(({ rule }) => rule);
  return Object.entries({
    ...offer.options,
    ...blocks.length > 0 && { blocks },
  })
    .map(([name, value]) => `${name}: ${inline(value)}`).join(" and ");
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
    )
      .slice(0, MOST_HINTS),
  );
  const page = {
    ...pageOf(document, top, projectFiles(top)),
    results: file.commands.filter((each) =>
      failures.has(each) || !hasFailed(each)
    ),
  };
  const byCommand = new Map<string, Offer>();
  const byBlock = new Map<number, Offer>();
  for (const offer of offersFor(page, READINGS).reverse()) {
    const { targets, selections = [] } = offer;
    // The failure's own hint names the directive for a terminal.
    if (selections[0]?.directive.terminal) continue;
    if (!readsItsTargets(offer) || selections[0]?.directive.output) {
      targets.forEach((step) => byCommand.set(keyOf(step), offer));
    }
    // A block's own reason says how to paste it, and how to turn on a REPL.
    if (selections.length > 1 || !selections[0]?.directive.paste) {
      selections.forEach(({ sample }) => byBlock.set(sample.block.line, offer));
    }
  }
  const hints = new Map<Offer, string>();
  function hintFor(offer: Offer | undefined): string | undefined {
    if (offer && !hints.has(offer) && hints.size < MOST_HINTS) {
      const config = configOf(page, offer);
      hints.set(
        offer,
        config && `try ${config} in rehearse.yaml (${offer.why})`,
      );
    }
    return offer && hints.get(offer) || undefined;
  }
  return {
    ...file,
    commands: file.commands.map((result) => {
      const hint = failures.has(result) &&
        hintFor(byCommand.get(keyOf(result.step)));
      return hint ? { ...result, hint } : result;
    }),
    unread: file.unread.map((unread) => {
      const hint = hintFor(byBlock.get(unread.line));
      return hint
        ? { ...unread, reason: `nothing selects it; ${hint}` }
        : unread;
    }),
  };
}
