import type { Entry } from "../baseline/entry.ts";
import { KnownFailures } from "../baseline/known_failures.ts";
import { ifOurs } from "../model/errors.ts";
import type { Host } from "../os/host.ts";
import type { Step } from "../read/steps.ts";
import type { FileResult } from "../report/results.ts";
import { DocumentRun } from "../run/document_run.ts";
import { hasFailed } from "../run/outcome.ts";
import { type Plan, planFor } from "../run/plan.ts";
import { SessionPool } from "../run/session_pool.ts";
import { Workspace } from "../run/workspace.ts";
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
  /** Takes every failure of this run for a known one. */
  readonly updatesBaseline?: boolean;
}

/** A group, with what is to be done for each of its documents. */
export interface PlannedGroup extends Group {
  readonly plans: readonly Plan[];
  readonly known?: KnownFailures;
}

export function planGroup(
  group: Group,
  { knownIn, updatesBaseline, onFailure }: GroupCheckOptions,
): PlannedGroup {
  const { documents } = group;
  const known = knownIn &&
    new KnownFailures(documents, knownIn, updatesBaseline);
  const groupSteps = documents.flatMap(({ steps }) => steps);
  const plans = documents.map(({ steps, settings, isModule }) =>
    planFor(steps, settings, {
      groupSteps: isModule ? steps : groupSteps,
      isStepwise: onFailure !== undefined,
      leftOut: known?.leftOut,
    })
  );
  return { ...group, plans, known };
}

/** Runs documents one after another in one pool of sessions, fixes them if asked, and leaves nothing behind. */
export async function checkGroup(
  group: PlannedGroup,
  options: GroupCheckOptions,
): Promise<FileResult[]> {
  const { documents, unreported, plans } = group;
  const hasSteps = documents.some(({ steps }) => steps.length > 0);
  const host = await hostFor(hasSteps ? documents : [], plans[0], options)
    .catch(
      ifOurs((message) => message),
    );
  if (typeof host === "string") {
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
  const ledgers = await runOn(host, group, options).finally(() => host.close());
  const { fix, force = false, signal, knownIn, copies } = options;
  if (fix) {
    const { isRepeatable, leaveUnconfirmed, leaveUnsound } = await import(
      "./fixing.ts"
    );
    leaveUnsound(ledgers, force);
    if (!force && isRepeatable(documents[0], plans[0])) {
      const again = { signal, knownIn, copies };
      await leaveUnconfirmed(
        ledgers,
        (documents) => checkGroup(planGroup({ documents }, again), again),
      );
    }
  }
  const files: FileResult[] = [];
  for (const ledger of ledgers) {
    if (!unreported?.has(ledger.document)) {
      files.push(await ledger.close(options));
    }
  }
  return files;
}

async function runOn(
  host: Host,
  { documents, unreported, plans, known }: PlannedGroup,
  options: GroupCheckOptions,
): Promise<Ledger[]> {
  const { fix, force = false, signal, onStep, onFailure } = options;
  const fixer = fix && await import("./fixing.ts");
  const [{ path, settings, isModule }] = documents;
  const pool = new SessionPool(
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

    let hasWarned = false;
    return new DocumentRun(plans[at], pool, {
      signal,
      onStep: (step) => onStep?.(path, step),
      onFault: (message, line) => ledger.addFault(message, line),
      onOutcome(outcome) {
        const standing = known?.standingOf(outcome, path);
        const fix = fixer && isShown && "seen" in outcome
          ? fixer.fixUnderBaseline(outcome, standing, {
            force,
            isRerun: fixer.isRepeatable(documents[0], plans[0]),
          })
          : undefined;
        ledger.add(outcome, fix, standing);
        if (typeof fix === "object") {
          fix.captures?.forEach((capture) => pool.bindings.bind(capture));
        } else if (!hasFailed(outcome) || standing?.excuse) return;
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
      if (isModule) await pool.dropBrokenSessions();
    }
    for (const run of runs) await run.tearDown();
  } finally {
    await pool.close().catch(ifOurs((message) => shown[0].addFault(message)));
  }
  return ledgers;
}
