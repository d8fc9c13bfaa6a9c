import type { Project, ProjectRequest } from "../app/project.ts";
import { type Round, Watcher } from "../features/watch/watcher.ts";
import { statusOf } from "../report/results.ts";
import { oneLine } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { print, printError } from "./output.ts";
import { reporterFor } from "./reporter.ts";

const MOST_NAMED = 3;

function named(paths: readonly string[]): string {
  const rest = paths.length - MOST_NAMED;
  return oneLine(paths.slice(0, MOST_NAMED).join(", ")) +
    (rest > 0 ? ` and ${rest} more` : "");
}

/** Checks the documents at each save, until a signal comes. Returns the exit status. */
export async function watchCommand(
  project: Project,
  request: ProjectRequest,
  invocation: Invocation,
  signal: AbortSignal,
): Promise<number> {
  const { switches, jobs } = invocation;
  const reporter = reporterFor(invocation);
  const say = (text: string) =>
    print(reporter.stream, [reporter.paint("dim", text)]);

  async function onEnd(round?: Round): Promise<void> {
    reporter.stopProgress();
    if (!round) return;
    const own = named(round.presumed);
    if (own) {
      say(`Changed during the run, and taken for the pages' own work: ${own}`);
    }
    await reporter.end(round.files, statusOf(round.files, true));
    say("Waiting for a save; Ctrl-C ends this.");
  }

  function onRound({ files }: Project, saved: readonly string[]) {
    if (saved.length > 0) say(`\nChanged: ${named(saved)}`);
    return { ...reporter.begin(files.length), onEnd };
  }

  if (project.files.length === 0) {
    say("There is no document yet. Waiting for a save; Ctrl-C ends this.");
  }
  const failFast = switches.has("fail-fast");
  const options = { signal, jobs, failFast, onRound, onError: printError };
  await new Watcher(project, request, options).run();
  return signal.reason;
}
