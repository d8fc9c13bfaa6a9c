import type { Settings } from "../config/settings.ts";
import type { Profile } from "../read/context.ts";
import {
  adapterNameOf,
  type CommandStep,
  isExample,
  isolatedPartOf,
  type ScriptStep,
  sessionKeyOf,
  type Step,
} from "../read/steps.ts";

/** Ends every interpreter, and perhaps empties the working folder. */
export interface Restart {
  readonly kind: "restart";
  readonly emptiesFolder: boolean;
}

/** Commands for one interpreter, none of which waits on the verdict of another. */
export interface Batch {
  readonly kind: "batch";
  readonly steps: (CommandStep | ScriptStep)[];
}

/** The steps of one pasted block. */
export interface Paste {
  readonly kind: "paste";
  readonly steps: CommandStep[];
}

/** What to do for one document. */
export interface Plan extends Pick<PlanOptions, "leftOut" | "callers"> {
  readonly workdir: "here" | "temp" | "copy";
  /** A teardown among them ends a part of the page. */
  readonly actions: readonly (Step | Batch | Paste | Restart)[];
  /** Whether a shell is asked for its folder after each command. */
  readonly followsFolder: boolean;
  readonly teardowns: readonly ScriptStep[];
  /** Setups and teardowns that do not run, since there is no example for them. */
  readonly idle: readonly Step[];
}

function isShellSetup(step: Step): boolean {
  return step.kind === "setup" &&
    (step.adapter.isShell === true ||
      step.adapter.name === step.scope.settings.shell);
}

/** Puts a restart before each part of the page, and the preparations above it after that. */
function isolated(
  steps: readonly Step[],
  emptiesFolder: boolean,
  profile?: Profile,
): (Step | Restart)[] {
  const examples = Map.groupBy(
    steps.filter((step) => isExample(step) && !step.skipReason),
    ({ scope }) => isolatedPartOf(scope),
  );
  const actions: (Step | Restart)[] = [];
  const preparations: Step[] = [];
  let unused: Step[] = [];
  let current: number | undefined;
  for (const step of steps) {
    const part = isolatedPartOf(step.scope);
    if (step.skipReason || (step.kind === "file" && !emptiesFolder)) {
      actions.push(step);
    } else if (!isExample(step)) {
      const last = preparations.at(-1);
      // A page may show one file hundreds of times.
      const isRewrite = step.kind === "file" && last?.kind === "file" &&
        last.path === step.path && !step.conditions &&
        step.scope.requires.length === 0;
      preparations.splice(isRewrite ? -1 : Infinity, 1, step);
      (part === current ? actions : unused).push(step);
    } else {
      if (part !== current) {
        current = part;
        const { settings, session } = step.scope;
        const own = examples.get(part) ?? [];
        const used = new Set(own.map(adapterNameOf));
        actions.push({ kind: "restart", emptiesFolder });
        for (const earlier of preparations) {
          const isOwn = used.has(adapterNameOf(earlier));
          const isShared = !profile?.keepsSetupsApart &&
            (unused.includes(earlier) ||
              (emptiesFolder && isShellSetup(earlier)));
          if (isOwn && settings.isolate === "block") {
            actions.push({ ...earlier, scope: { ...earlier.scope, session } });
          } else if (isOwn || isShared || earlier.kind === "file") {
            actions.push(earlier);
          }
        }
        unused = [];
      }
      actions.push(step);
    }
  }
  return actions;
}

/** A section's teardowns run at its end, and again wherever a setup of that section has been replayed. */
function withSectionTeardowns(
  actions: readonly (Step | Restart)[],
  teardowns: readonly ScriptStep[],
): (Step | Restart)[] {
  const all: (Step | Restart)[] = [];
  const parts = new Set<number>();
  for (const action of [...actions, undefined]) {
    if (!action || action.kind === "restart") {
      all.push(
        ...teardowns.filter(({ scope }) => parts.has(isolatedPartOf(scope))),
      );
      parts.clear();
    } else if (!action.skipReason && action.kind !== "file") {
      parts.add(isolatedPartOf(action.scope));
    }
    if (action) all.push(action);
  }
  return all;
}

/** Puts each teardown that ends its session after that session's last step, if another session of its language goes on. */
function withSessionTeardowns(
  steps: readonly Step[],
  teardowns: readonly ScriptStep[],
): Step[] {
  const lasts = new Map(steps.map((step) => [sessionKeyOf(step), step]));
  const ends = new Map(steps.map((step) => [step.adapter, step]));
  const after = Map.groupBy(
    teardowns.filter(({ endsSession }) => endsSession),
    (step) => lasts.get(sessionKeyOf(step)),
  );
  for (const step of ends.values()) after.delete(step);
  return steps.flatMap((step) => [step, ...after.get(step) ?? []]);
}

/** Whether the step is certain to run if its interpreter is alive, and nothing waits on its verdict. */
function isRoutine(step: Step | Restart): step is CommandStep | ScriptStep {
  if ("guardsItself" in step) return true;
  if (
    step.kind !== "command" || step.skipReason || step.retry ||
    step.staysRunning || step.handOver
  ) return false;
  if (step.scope.requires.length > 0 || step.conditions) return false;
  const { effects } = step;
  return !effects?.folderChanges.length && !effects?.opaqueCalls &&
    !effects?.opensShell && !effects?.closesShell &&
    !effects?.job;
}

function sharesSession({ steps }: Batch | Paste, step: Step): boolean {
  return steps[0].adapter === step.adapter &&
    steps[0].scope.session === step.scope.session;
}

/** Gathers the steps of each pasted block, and makes batches of those that `mayBatch` allows. */
export function grouped<Action extends Step | Restart>(
  actions: readonly Action[],
  mayBatch: (step: Step) => boolean,
): (Action | Batch | Paste)[] {
  const all: (Action | Batch | Paste)[] = [];
  for (const action of actions) {
    const last = all.at(-1);
    if (action.kind === "command" && action.pasted) {
      if (
        last?.kind === "paste" && sharesSession(last, action) &&
        last.steps[0].pasted?.id === action.pasted.id
      ) last.steps.push(action);
      else all.push({ kind: "paste", steps: [action] });
    } else if (!isRoutine(action) || !mayBatch(action)) all.push(action);
    else if (last?.kind === "batch" && sharesSession(last, action)) {
      last.steps.push(action);
    } else all.push({ kind: "batch", steps: [action] });
  }
  return all;
}

export interface PlanOptions {
  readonly profile?: Profile;
  /** The steps of all the documents that share its interpreters and its folder, its own included. */
  readonly groupSteps?: readonly Step[];
  /** Whether each command must be judged before the next is sent. */
  readonly isStepwise?: boolean;
  /** Steps not to run, each with the one that is known not to end: itself, or one before it. */
  readonly leftOut?: ReadonlyMap<Step, Step>;
  /** Steps that run only while a result inside a function waits for a call. */
  readonly callers?: ReadonlySet<Step>;
}

export function planFor(
  steps: readonly Step[],
  settings: Settings,
  { groupSteps = steps, isStepwise, leftOut, callers, profile }: PlanOptions =
    {},
): Plan {
  // Even a skipped setup: the page does not expect to run in a real folder.
  const hasShellSetup = groupSteps.some(isShellSetup);
  const makesFiles = hasShellSetup ||
    groupSteps.some((step) => step.kind === "file" && !step.skipReason);
  const workdir = settings.workdir !== "auto"
    ? settings.workdir
    : makesFiles
    ? "temp"
    : profile?.worksInPlace
    ? "here"
    : "copy";
  const isTeardown = (step: Step): step is ScriptStep =>
    step.kind === "teardown";
  const rest = steps.filter((step) => !isTeardown(step));
  const hasExample = groupSteps.some(isExample);
  const followsFolder = groupSteps.some((step) =>
    isTeardown(step) && !step.guardsItself
  );
  // An id that one block binds may stand in any later command.
  const mayBind = groupSteps.some(({ scope }) =>
    scope.settings.varies.length > 0
  );
  const isIsolated = ["block", "heading"].includes(settings.isolate);
  // A replayed `mkdir` needs a folder that it has not run in yet.
  const emptiesFolder = workdir !== "here" &&
    (hasShellSetup || settings.isolate === "heading");
  const teardowns = hasExample ? steps.filter(isTeardown) : [];
  const actions = isIsolated
    ? withSectionTeardowns(
      isolated(rest, emptiesFolder, profile),
      settings.isolate === "heading" ? teardowns : [],
    )
    : teardowns.length > 0
    ? withSessionTeardowns(rest, teardowns)
    : rest;
  const last = steps.findLast(isExample);
  const isLate = ({ line, scope }: Step) =>
    !hasExample || (isIsolated && line > (last?.line ?? 0) &&
      isolatedPartOf(scope) !== (last && isolatedPartOf(last.scope)));
  return {
    workdir,
    actions: grouped(
      hasExample ? actions : [],
      (step) =>
        !(isStepwise || followsFolder || mayBind || leftOut?.has(step) ||
          callers?.has(step) || isTeardown(step)),
    ),
    leftOut,
    callers,
    followsFolder,
    teardowns,
    idle: steps.filter((step) =>
      !step.skipReason &&
      (step.kind === "setup" ? isLate(step) : isTeardown(step) && !hasExample)
    ),
  };
}
