import { dirname } from "node:path";
import {
  adopt,
  type Adopted,
  untriedConfig,
} from "../features/adopt/adoption.ts";
import { type Config, configLines } from "../features/adopt/config_text.ts";
import {
  leftOutLines,
  summaryOf,
  trialLines,
} from "../features/adopt/summary.ts";
import {
  BASELINE,
  CONFIG,
  projectWith,
  saveBaseline,
  survey,
} from "../features/adopt/survey.ts";
import { openProject, type Project } from "../app/project.ts";
import { runProject } from "../app/run_project.ts";
import { runWithBaseline } from "../app/run_with_baseline.ts";
import { BaselineFile } from "../features/baseline/file.ts";
import { KnownFailures } from "../features/baseline/known_failures.ts";
import { nearestConfig } from "../core/config/config_file.ts";
import { ifOurs, RehearseError } from "../core/model/errors.ts";
import { Copies } from "../features/copy/copies.ts";
import { requireSandbox } from "../features/sandbox/sandbox.ts";
import { statOf } from "../core/os/text_file.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import { writeWhole } from "../core/os/write_whole.ts";
import { type FileResult, statusOf, summarize } from "../report/results.ts";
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

const SANDBOX_NOTE = [
  `${CONFIG} asks for the sandbox, so it cannot run on macOS, in most containers, or`,
  "without bubblewrap. The workflow from `rehearse --init` and the Action set that up.",
];

const NEXT_STEP = [
  "Next, commit both files. `rehearse --reporter html > report.html` lists every failure.",
];

const NOT_READY = [
  `As it stands, this check guards no output. Give the examples what they lack in ${CONFIG},`,
  "and then run `rehearse --update-baseline`.",
];

/** Each failure that a plain run finds joins the baseline, so more are seldom needed. */
const MOST_PLAIN_RUNS = 4;

function say(...lines: string[]): void {
  print(Deno.stdout, lines);
}

function isAllowedUnguarded(lack: string, { switches }: Invocation): boolean {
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

/** The runs of one adoption, which share their copies of the project. */
class Runs {
  readonly signal = abortOnSignals();
  /** For each page, the run that read most of it. */
  readonly fullest = new Map<string, FileResult>();
  #count = 0;

  constructor(readonly invocation: Invocation, readonly copies: Copies) {}

  /** Throws if it is interrupted. */
  async run(
    project: Project,
    doing: string,
    run = runProject,
    knownIn?: KnownFailures["entriesOf"],
  ): Promise<FileResult[]> {
    const { signal, copies, invocation: { switches, jobs } } = this;
    const { length } = project.files;
    const isQuiet = switches.has("quiet");
    if (!isQuiet) {
      say(`Run ${++this.#count}, ${plural(length, "file")}: ${oneLine(doing)}`);
    }
    const progress = new Progress(
      length,
      isRealTerminal(Deno.stderr) && !isQuiet,
    );
    const files = await run(project, {
      jobs,
      signal,
      copies,
      omitsHints: true,
      knownFailuresOf: knownIn &&
        ((documents) => new KnownFailures(documents, knownIn)),
      onStep: (path, step) => progress.begin(path, step),
      onFile: ({ path }) => progress.finish(path),
    }).finally(() => progress.stop());
    if (signal.aborted) throw new RehearseError("interrupted");
    for (const file of files) {
      const { length = 0 } = this.fullest.get(file.path)?.commands ?? {};
      if (file.commands.length >= length) this.fullest.set(file.path, file);
    }
    return files;
  }
}

function textOf(config: Config): string {
  return `${configLines(config).join("\n")}\n`;
}

/** Writes both files, or neither. */
async function save({ log }: Adopted, config: Config, baseline: string) {
  const isNew = !statOf(baseline);
  await saveBaseline(baseline, log.entries);
  await writeWhole(CONFIG, undefined, textOf(config)).catch((error) => {
    if (isNew) Deno.removeSync(baseline);
    throw error;
  });
}

/** Runs the saved config until it exits 0. A page may see the two new files, or fail by chance. */
async function runUntilGreen({ log }: Adopted, runs: Runs, baseline: string) {
  const project = await openProject({ paths: [], flags: {}, locate: String });
  for (let count = 1;; count++) {
    const files = await runs.run(project, "a plain run", runWithBaseline);
    log.add(files.filter(({ commands }) => commands.length > 0));
    await saveBaseline(baseline, log.entries);
    if (statusOf(files, true) !== 1 || count === MOST_PLAIN_RUNS) return files;
  }
}

/** Writes a config and a baseline under which the docs pass. Returns the exit status. */
export function adoptCommand(invocation: Invocation): Promise<number> {
  const copies = new Copies();
  return adoptWith(invocation, copies).finally(() => copies.close());
}

async function adoptWith(
  invocation: Invocation,
  copies: Copies,
): Promise<number> {
  const { paths, flags } = invocation;
  // For the errors in the flags and paths, in their own words.
  await openProject({
    paths,
    flags,
    config: false,
    locate: ([name]) => `--${name}`,
  });
  holdWatchdog();
  const lack = await requireSandbox().then(
    () => undefined,
    ifOurs((message) => message),
  );
  if (lack && flags.sandbox) throw new RehearseError(lack);
  const surveyed = await survey(paths, flags, lack === undefined, printWarning);
  const nothing = (why: string, left = surveyed.left) =>
    new RehearseError([
      `nothing to adopt: ${why}`,
      ...unreadLines(surveyed.pages.map(({ document }) => document)),
      ...leftOutLines(left),
    ].join("\n  "));
  const untried = untriedConfig(surveyed);
  const existing = nearestConfig(Deno.cwd());
  if (!untried) {
    throw nothing("no example was found that shows its output");
  }
  if (existing) {
    printError(
      `${
        oneLine(existing)
      } is kept, and nothing was run. This is what would be tried first; to have it proved, move that file away.`,
    );
    write(Deno.stdout, textOf(untried));
    return 0;
  }
  // A damaged one is refused before the trials, and so is a project that is too large to copy.
  const { path: baseline } = new BaselineFile(
    String(flags.baseline ?? BASELINE),
  );
  const { workdir = "auto" } = flags;
  if (workdir === "auto" || workdir === "copy") {
    const folders = [dirname(surveyed.pages[0].path)];
    const linksLargeParts = workdir === "auto";
    (await copies.take({ folders, isSandboxed: !lack, linksLargeParts }))
      .release();
  }
  if (lack && !isAllowedUnguarded(lack, invocation)) {
    say(
      "Nothing was run or written. If you trust these pages, run rehearse --adopt --force.",
    );
    return 0;
  }
  const runs = new Runs(invocation, copies);
  try {
    const adoption = await adopt(
      surveyed,
      async (config, paths, doing, knownIn) =>
        runs.run(await projectWith(config, paths), doing, runProject, knownIn),
    );
    const { config, left } = adoption;
    const tried = trialLines([...runs.fullest.values()]);
    if (!config) {
      throw nothing(
        left.size > surveyed.left.size
          ? "no file could be run"
          : ["no block that was tried printed what its page shows", ...tried]
            .join("\n  "),
        left,
      );
    }
    await save(adoption, config, baseline);
    say(`Wrote ${CONFIG} and ${oneLine(baseline)}.`);
    const files = await runUntilGreen(adoption, runs, baseline);
    say("", ...summaryOf(files, left), "");
    const status = statusOf(files, true);
    if (status !== 0) {
      printError("a plain run still fails: run rehearse to see why");
      return status;
    }
    if (!lack) say(...SANDBOX_NOTE, "");
    say(
      ...summarize(files).compared > 0 ? NEXT_STEP : [...tried, ...NOT_READY],
    );
    return 0;
  } catch (error) {
    if (!runs.signal.aborted) throw error;
    printError(
      statOf(CONFIG)
        ? "interrupted; both files are whole"
        : "interrupted; nothing was written",
    );
    return runs.signal.reason;
  }
}
