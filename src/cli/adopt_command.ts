import { runProject } from "../app/run_project.ts";
import { nearestConfig } from "../core/config/config_file.ts";
import { ifOurs, RehearseError } from "../core/model/errors.ts";
import { statOf } from "../core/os/text_file.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import { adopt, untriedConfig } from "../features/adopt/adoption.ts";
import { runUntilGreen, save } from "../features/adopt/saving.ts";
import * as summary from "../features/adopt/summary.ts";
import { CONFIG, type Survey, survey } from "../features/adopt/survey.ts";
import { type Runner, TrialRunner } from "../features/adopt/trials.ts";
import { readBaseline } from "../features/baseline/file.ts";
import { Copies } from "../features/copy/copies.ts";
import { requireSandbox } from "../features/sandbox/sandbox.ts";
import { statusOf } from "../report/results.ts";
import { oneLine, plural } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { unreadLines } from "./empty_run.ts";
import {
  isRealTerminal,
  print,
  printError,
  printWarning,
  write,
} from "./output.ts";
import { Progress } from "./progress.ts";
import { abortOnSignals } from "./signals.ts";

function say(...lines: string[]): void {
  print(Deno.stdout, lines);
}

/** `lack` says why there is no sandbox. */
function mayRunWithout(lack: string, { switches }: Invocation): boolean {
  printWarning(
    `${lack}\nWith no sandbox, the pages' commands run with your privileges, and so do the blocks that are tried.`,
  );
  if (switches.has("force")) return true;
  if (!Deno.stdin.isTerminal() || !Deno.stderr.isTerminal()) return false;
  write(Deno.stderr, "Run them now? [y/N] ");
  const answer = new Uint8Array(256);
  Deno.stdin.readSync(answer);
  return /^\s*y(es)?\s/i.test(new TextDecoder().decode(answer));
}

/** Announces each run, and throws if it is interrupted. */
function runnerFor(
  { switches, jobs }: Invocation,
  shared: { signal: AbortSignal; copies: Copies },
): Runner {
  const isLoud = !switches.has("quiet");
  let count = 0;
  return async (project, doing, options) => {
    const { length } = project.files;
    const files = plural(length, "file");
    if (isLoud) say(`Run ${++count}, ${files}: ${oneLine(doing)}`);
    const progress = new Progress(
      length,
      isLoud && isRealTerminal(Deno.stderr),
    );
    const results = await runProject(project, {
      ...options,
      ...shared,
      jobs,
      omitsHints: true,
      onStep: (path, step) => progress.begin(path, step),
      onFile: ({ path }) => progress.finish(path),
    }).finally(() => progress.stop());
    shared.signal.throwIfAborted();
    return results;
  };
}

function nothingToAdopt({ pages, left }: Survey, ...why: string[]): Error {
  const unread = unreadLines(pages.map(({ document }) => document));
  const lines = [...why, ...unread, ...summary.leftOutLines(left)];
  return new RehearseError(`nothing to adopt: ${lines.join("\n  ")}`);
}

async function proveAndSave(found: Survey, runner: Runner): Promise<number> {
  const { left, baseline } = found;
  // A damaged one is refused before the trials.
  readBaseline(baseline);
  const trials = new TrialRunner(runner);
  const adopted = await adopt(found, trials);
  const tried = [...trials.fullest.values()];
  if (!adopted) {
    const why = tried.some(({ error }) => error)
      ? "no file could be run"
      : "no block that was tried printed what its page shows";
    throw nothingToAdopt(found, why, ...summary.trialLines(tried));
  }
  await save(adopted, baseline);
  say(`Wrote ${CONFIG} and ${oneLine(baseline)}.`);
  const files = await runUntilGreen(adopted, baseline, runner);
  say("", ...summary.summaryOf(files), ...summary.leftOutLines(left), "");
  const status = statusOf(files, true);
  if (status === 0) say(...summary.nextSteps(found, files, tried));
  else printError("a plain run still fails: run rehearse to see why");
  return status;
}

/** Writes a config and a baseline under which the docs pass. Returns the exit status. */
export async function adoptCommand(invocation: Invocation): Promise<number> {
  const { paths, flags } = invocation;
  holdWatchdog();
  const lack = await requireSandbox().then(() => "", ifOurs(String));
  if (lack && flags.sandbox) throw new RehearseError(lack);
  const found = await survey(paths, flags, !lack, printWarning);
  const untried = untriedConfig(found);
  if (!untried) {
    throw nothingToAdopt(found, "no example was found that shows its output");
  }
  const existing = nearestConfig(Deno.cwd());
  if (existing) {
    printError(
      `${existing} is kept, and nothing was run. This is what would be tried first; to have it proved, move that file away.`,
    );
    write(Deno.stdout, untried);
    return 0;
  }
  if (lack && !mayRunWithout(lack, invocation)) {
    say(
      "Nothing was run or written. If you trust these pages, run rehearse --adopt --force.",
    );
    return 0;
  }
  const [signal, copies] = [abortOnSignals(), new Copies()];
  try {
    return await proveAndSave(found, runnerFor(invocation, { signal, copies }));
  } catch (error) {
    if (!signal.aborted) throw error;
    const state = statOf(CONFIG)
      ? "both files are whole"
      : "nothing was written";
    printError(`interrupted; ${state}`);
    return signal.reason;
  } finally {
    await copies.close();
  }
}
