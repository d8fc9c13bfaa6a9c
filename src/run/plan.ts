import type { Settings } from "../config/settings.ts";
import {
  adapterNameOf,
  isExample,
  type Scope,
  type ScriptStep,
  type Step,
} from "../read/steps.ts";

/** Ends every interpreter, and perhaps empties the working folder. */
export interface Restart {
  readonly kind: "restart";
  readonly emptiesFolder: boolean;
}

/** What to do for one document. */
export interface Plan {
  readonly workdir: "here" | "temp" | "copy";
  readonly actions: readonly (Step | Restart)[];
  readonly teardowns: readonly ScriptStep[];
  /** Setups and teardowns that do not run, since there is no example for them. */
  readonly idle: readonly Step[];
}

function isShellSetup(step: Step): boolean {
  return step.kind === "setup" &&
    (step.adapter.isShell === true ||
      step.adapter.name === step.scope.settings.shell);
}

/** Puts a restart before each block, and the preparations above it after that. */
function isolated(
  steps: readonly Step[],
  emptiesFolder: boolean,
): (Step | Restart)[] {
  const actions: (Step | Restart)[] = [];
  const preparations: Step[] = [];
  let unused: Step[] = [];
  let block: Scope | undefined;
  for (const step of steps) {
    if (step.skipReason) actions.push(step);
    else if (step.kind === "file" && !emptiesFolder) actions.push(step);
    else if (!isExample(step)) {
      preparations.push(step);
      unused.push(step);
    } else {
      if (step.scope !== block) {
        block = step.scope;
        const isOwn = (earlier: Step) =>
          adapterNameOf(earlier) === adapterNameOf(step);
        // In mdoctest a setup prepares only the shell blocks.
        const needed = preparations.filter((earlier) =>
          isOwn(earlier) || earlier.kind === "file" ||
          (!step.scope.settings.compat &&
            (unused.includes(earlier) ||
              (emptiesFolder && isShellSetup(earlier))))
        );
        actions.push({ kind: "restart", emptiesFolder });
        for (const earlier of needed) {
          const scope = { ...earlier.scope, session: step.scope.session };
          actions.push(isOwn(earlier) ? { ...earlier, scope } : earlier);
        }
        unused = [];
      }
      actions.push(step);
    }
  }
  return actions;
}

export function planFor(steps: readonly Step[], settings: Settings): Plan {
  // Even a skipped setup: the page does not expect to run in a real folder.
  const hasShellSetup = steps.some(isShellSetup);
  const makesFiles = hasShellSetup ||
    steps.some((step) => step.kind === "file" && !step.skipReason);
  const workdir = settings.workdir !== "auto"
    ? settings.workdir
    : makesFiles
    ? "temp"
    : "here";
  const isTeardown = (step: Step): step is ScriptStep =>
    step.kind === "teardown";
  const rest = steps.filter((step) => !isTeardown(step));
  const hasExample = steps.some(isExample);
  // A replayed `mkdir` needs a folder that it has not run in yet.
  const actions = settings.isolate === "block"
    ? isolated(rest, hasShellSetup && workdir !== "here")
    : rest;
  const lastUse = !hasExample
    ? 0
    : settings.isolate === "block"
    ? steps.findLast(isExample)?.line ?? 0
    : Infinity;
  return {
    workdir,
    actions: hasExample ? actions : [],
    teardowns: hasExample ? steps.filter(isTeardown) : [],
    idle: steps.filter(({ kind, line, skipReason }) =>
      !skipReason && line > lastUse &&
      (kind === "setup" || (kind === "teardown" && !hasExample))
    ),
  };
}
