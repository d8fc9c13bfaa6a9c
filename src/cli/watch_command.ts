import { relative } from "node:path";
import type { Project } from "../app/project.ts";
import { runProject } from "../app/run_project.ts";
import { ifOurs } from "../core/model/errors.ts";
import { Copies } from "../features/copy/copies.ts";
import { Watcher } from "../features/watch/watcher.ts";
import { statusOf } from "../report/results.ts";
import { oneLine } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { print, printError } from "./output.ts";
import { reporterFor } from "./reporter.ts";

const MOST_NAMED = 3;

function named(paths: readonly string[]): string {
  const rest = paths.length - MOST_NAMED;
  const names = paths.slice(0, MOST_NAMED).map((path) => relative(".", path));
  return oneLine(names.join(", ")) + (rest > 0 ? ` and ${rest} more` : "");
}

/** Checks the documents at each save, until a signal comes. Returns the exit status. */
export async function watchCommand(
  project: Project,
  invocation: Invocation,
  signal: AbortSignal,
): Promise<number> {
  const { switches, jobs } = invocation;
  const reporter = reporterFor(invocation);
  const say = (text: string) =>
    print(reporter.stream, [reporter.paint("dim", text)]);
  const copies = new Copies();
  const how = { jobs, failFast: switches.has("fail-fast"), copies };
  const watcher = new Watcher(project, invocation, signal);
  if (project.files.length === 0) {
    say("There is no document yet. Waiting for a save; Ctrl-C ends this.");
  }
  try {
    for await (const { project, saved } of watcher.rounds(printError)) {
      if (saved.length > 0) say(`\nChanged: ${named(saved)}`);
      const listener = reporter.begin(project.files.length);
      const round = await watcher.during((options) =>
        runProject(project, {
          ...how,
          ...listener,
          ...options,
          onFile: (file) =>
            options.signal.aborted ? undefined : listener.onFile(file),
        }).catch(ifOurs((message) => void printError(message)))
      );
      reporter.stopProgress();
      if (!round?.result) continue;
      const own = named(round.presumed);
      if (own) {
        say(
          `Changed during the run, and taken for the pages' own work: ${own}`,
        );
      }
      await reporter.end(round.result, statusOf(round.result, true));
      say("Waiting for a save; Ctrl-C ends this.");
    }
  } finally {
    await copies.close();
  }
  return signal.reason;
}
