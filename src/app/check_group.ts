import { ifOurs } from "../model/errors.ts";
import type { Host } from "../os/host.ts";
import { isExample, type Step } from "../read/steps.ts";
import { commandOf, type FileResult } from "../report/results.ts";
import { DocumentRun } from "../run/document_run.ts";
import { hasFailed } from "../run/outcome.ts";
import type { Plan } from "../run/plan.ts";
import { Stage } from "../run/stage.ts";
import { Workspace } from "../run/workspace.ts";
import { type Entry, entryFinder } from "./baseline.ts";
import type { Group } from "./groups.ts";
import { type FixOptions, Ledger } from "./ledger.ts";
import { hostFor, type HostOptions } from "./sandboxed.ts";

export interface GroupCheckOptions extends FixOptions, HostOptions {
  readonly signal: AbortSignal;
  readonly onStep?: (path: string, step: Step) => void;
  /** Called at a failure that will not be fixed. */
  readonly onFailure?: () => void;
  /** The failures of a document for which `onFailure` is not called either. */
  readonly knownIn?: (path: string) => readonly Entry[];
}

/** Runs documents one after another on one stage, fixes them if asked, and leaves nothing behind. */
export async function checkGroup(
  group: Group,
  plans: readonly Plan[],
  options: GroupCheckOptions,
): Promise<FileResult[]> {
  const { documents, unreported } = group;
  const hasSteps = documents.some(({ steps }) => steps.length > 0);
  const host = await hostFor(hasSteps ? documents : [], plans[0], options)
    .catch(
      ifOurs((message) => message),
    );
  if (typeof host !== "string") {
    return await checkOn(host, group, plans, options).finally(() =>
      host.close()
    );
  }
  if (options.signal.aborted) return [];
  options.onFailure?.();
  return documents.filter((document) => !unreported?.has(document)).map(
    ({ path, unread }) => ({
      path,
      commands: [],
      unread,
      error: `${path}: ${host}`,
    }),
  );
}

async function checkOn(
  host: Host,
  { documents, unreported }: Group,
  plans: readonly Plan[],
  options: GroupCheckOptions,
): Promise<FileResult[]> {
  const { fix, force = false, signal, onStep, onFailure } = options;
  const fixer = fix && await import("../fix/proposal.ts");
  const [{ path, settings, isModule }] = documents;
  const stage = new Stage(
    new Workspace(path, settings, plans[0].workdir, host),
    documents,
  );
  const ledgers = documents.map((document) => new Ledger(document));
  const shown = ledgers.filter(({ document }) => !unreported?.has(document));

  const runs = ledgers.map((ledger, at) => {
    const { path } = ledger.document;
    const isShown = shown.includes(ledger);
    for (const { line, kind } of plans[at].idle) {
      ledger.warnings.push({
        line,
        message:
          `this ${kind} is not run, since no example is read that it could serve`,
      });
    }
    const find = entryFinder(options.knownIn?.(path) ?? []);
    let hasWarned = false;
    return new DocumentRun(plans[at], stage, {
      signal,
      onStep: (step) => onStep?.(path, step),
      onFault: (message, line) => ledger.addFault(message, line),
      onOutcome(outcome) {
        const proposal = fixer && isShown && "seen" in outcome
          ? fixer.propose(outcome, { force })
          : undefined;
        ledger.add(outcome, proposal);
        const { step, status } = outcome;
        const isKnown = onFailure && (status !== "passed" || isExample(step)) &&
          find(commandOf(step)).listed;
        if (typeof proposal === "object") {
          proposal.met?.forEach((meeting) => stage.bindings.bind(meeting));
        } else if (!hasFailed(outcome) || isKnown) return;
        else if (isShown) onFailure?.();
        else if (!hasWarned) {
          hasWarned = true;
          const message =
            `${path}:${outcome.step.line} failed in an earlier page of its folder`;
          ledgers.slice(at).find((later) => shown.includes(later))?.warnings
            .push({ line: 1, message });
        }
      },
    });
  });

  try {
    for (const run of runs) {
      await run.run();
      if (isModule) await stage.pardon();
    }
    for (const run of runs) await run.tearDown();
  } finally {
    await stage.close().catch(ifOurs((message) => shown[0].addFault(message)));
  }
  const files: FileResult[] = [];
  for (const ledger of shown) files.push(await ledger.close(options));
  return files;
}
