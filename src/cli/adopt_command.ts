import { dirname } from "node:path";
import { configText } from "../app/adopt/config_text.ts";
import {
  BASELINE,
  CONFIG,
  projectWith,
  propose,
} from "../app/adopt/propose.ts";
import { ROUNDS, settle } from "../app/adopt/settle.ts";
import { summaryOf } from "../app/adopt/summary.ts";
import { openProject, type Project } from "../app/project.ts";
import { runProject } from "../app/run_project.ts";
import { BaselineFile } from "../baseline/file.ts";
import { nearestConfig } from "../config/config_file.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import { Copies } from "../os/copies.ts";
import { requireSandbox } from "../os/sandbox.ts";
import { readText } from "../os/text_file.ts";
import { holdWatchdog } from "../os/watchdog.ts";
import { writeWhole } from "../os/write_whole.ts";
import { type FileResult, summarize } from "../report/results.ts";
import { oneLine, plural } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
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

function say(...lines: string[]): void {
  print(Deno.stdout, lines);
}

function isAllowedUnguarded(lack: string, { switches }: Invocation): boolean {
  printWarning(
    `${lack}\nWith no sandbox, the pages' commands run with your privileges.`,
  );
  if (switches.has("force")) return true;
  if (!Deno.stdin.isTerminal() || !Deno.stderr.isTerminal()) return false;
  write(Deno.stderr, "Run them now? [y/N] ");
  const answer = new Uint8Array(256);
  Deno.stdin.readSync(answer);
  return /^\s*y(es)?\s/i.test(new TextDecoder().decode(answer));
}

async function runRound(
  project: Project,
  round: number | undefined,
  { switches, jobs }: Invocation,
  shared: { signal: AbortSignal; copies: Copies },
): Promise<FileResult[]> {
  const isLive = isRealTerminal(Deno.stderr) && !switches.has("quiet");
  const progress = new Progress(project.files.length, isLive);
  const files = await runProject(project, {
    jobs,
    ...shared,
    knownIn: () => [],
    onStep: (path, step) => progress.begin(path, step),
    onFile: ({ path }) => progress.finish(path),
  }).finally(() => progress.stop());
  if (shared.signal.aborted) {
    throw new RehearseError(
      "interrupted: run rehearse --adopt again to finish",
    );
  }
  if (round === undefined) return files;
  const { passed, failed } = summarize(files);
  say(
    `Run ${round} of ${ROUNDS}: ${passed} passed, ${failed} failed in ${
      plural(files.length, "file")
    }.`,
  );
  return files;
}

/** Writes a config and a baseline under which the docs pass. Returns the exit status. */
export function adoptCommand(invocation: Invocation): Promise<number> {
  const copies = new Copies();
  return adopt(invocation, copies).finally(() => copies.close());
}

async function adopt(invocation: Invocation, copies: Copies): Promise<number> {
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
  const proposal = await propose(
    paths,
    flags,
    lack === undefined,
    printWarning,
  );
  if (proposal === undefined) {
    throw new RehearseError(
      "nothing to adopt: no example was found; rehearse --list . says what was not read",
    );
  }
  const draft = configText(proposal);
  const existing = nearestConfig(Deno.cwd());
  // Our own draft, unedited, is what an earlier --adopt left unfinished.
  if (existing && (existing !== CONFIG || readText(existing) !== draft)) {
    printError(
      `${
        oneLine(existing)
      } is kept, and nothing was run. Take what you like from this proposal, then run rehearse --update-baseline.`,
    );
    write(Deno.stdout, draft);
    return 0;
  }
  const baseline = new BaselineFile(BASELINE);
  if ((flags.workdir ?? "copy") === "copy") {
    // A project that is too large is refused once, rather than excluded page by page.
    const [{ path }] = (await projectWith(proposal)).files;
    const request = { folders: [dirname(path)], isSandboxed: !lack };
    (await copies.take(request)).release();
  }
  await writeWhole(CONFIG, existing && draft, draft);
  say(`Wrote ${CONFIG}.`);
  if (lack && !isAllowedUnguarded(lack, invocation)) {
    say(
      "Nothing was run. Next, read rehearse --list, and then run rehearse --adopt --force.",
    );
    return 0;
  }
  const signal = abortOnSignals();
  const settled = await settle(
    proposal,
    (project, round) =>
      runRound(project, round, invocation, { signal, copies }),
  )
    .catch((error) => {
      if (!signal.aborted) throw error;
      printError(error.message);
    });
  if (!settled) return signal.reason;
  for (const { path, entries } of settled.pages) baseline.set(path, entries);
  await baseline.save();
  await writeWhole(CONFIG, draft, configText(settled.proposal));
  say(`Wrote ${BASELINE}.`, "", ...summaryOf(settled), "");
  if (settled.pages.every(({ results }) => results.length === 0)) {
    throw new RehearseError(
      `no file could be run: ${CONFIG} has the reasons, under exclude`,
    );
  }
  if (!lack) say(...SANDBOX_NOTE, "");
  say(
    "Next, run `rehearse`, and commit both files. `rehearse --diff` shows what --fix would mend.",
  );
  return 0;
}
