import type { Adapter } from "../core/model/adapter.ts";
import { RehearseError } from "../core/model/errors.ts";
import type { Options } from "../core/model/options.ts";
import type { Report } from "../core/model/report_data.ts";
import { statusOf, toReport } from "../report/results.ts";
import { openProject } from "./project.ts";
import { runProject } from "./run_project.ts";

/** Options for {@linkcode check}: those of `rehearse.yaml`, at the strength of flags, and a few more. */
export interface CheckOptions extends Omit<Options, "adapters"> {
  /** Adapters by name, or a list of adapters that each have a `name`. */
  readonly adapters?: Readonly<Record<string, Adapter>> | readonly Adapter[];
  /** A config file, or false for none. Default: the nearest `rehearse.yaml`. */
  readonly config?: string | false;
  /** Rewrites output that has drifted. */
  readonly fix?: boolean;
  /** With `fix`, also records commands that failed. */
  readonly force?: boolean;
  /** How many documents run at once. */
  readonly jobs?: number;
  /** Stops at the first failure. */
  readonly "fail-fast"?: boolean;
  /** Stops the run; `check` cleans up, then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

function byName(adapters: readonly Adapter[]): Record<string, Adapter> {
  return Object.fromEntries(adapters.map((adapter) => {
    if (!adapter.name) {
      throw new RehearseError("check: each adapter in a list needs a name");
    }
    return [adapter.name, adapter];
  }));
}

/**
 * Runs the transcripts in these files, folders and globs, and returns the data
 * of the JSON report. `PATH:LINE` takes one example or section of a file.
 * It prints nothing, and rejects only on bad options or an abort.
 *
 * ```ts
 * const { ok, summary } = await check(["README.md"], { workdir: "temp" });
 * ```
 */
export async function check(
  paths: readonly string[] = [],
  options: CheckOptions = {},
): Promise<Report> {
  const { config, fix, force, jobs, signal, ...others } = options;
  const { "fail-fast": failFast, adapters, ...rest } = others;
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs > 0)) {
    throw new RehearseError("check: jobs: must be a whole number above 0");
  }
  const locate = () => "check";
  const flags = {
    ...rest,
    adapters: Array.isArray(adapters) ? byName(adapters) : adapters,
  };
  const files = await runProject(
    await openProject({ paths: [paths].flat(), flags, config, locate }),
    { fix: fix ? "write" : undefined, force, jobs, failFast, signal },
  );
  signal?.throwIfAborted();
  return toReport(files, statusOf(files, false));
}
