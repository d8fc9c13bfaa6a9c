import { sessionKeyOf, type Step } from "../core/read/steps.ts";

/** The end of a remote session whose prompt is not the page's own, and which is therefore read as output. */
const SHOWN_EXIT = /[#$%>] +(exit|logout)\b|^logout$|^Connection to .* closed/;

function opensShell(step: Step): boolean {
  return step.kind === "command" && step.effects?.opensShell !== undefined &&
    !step.expected.some((line) => SHOWN_EXIT.test(line));
}

/** Pairs each command that opens a shell with the `exit` that closes it. */
function exitsOf(steps: readonly Step[]): Map<Step, Step> {
  const exits = new Map<Step, Step>();
  for (const session of Map.groupBy(steps, sessionKeyOf).values()) {
    const open: Step[] = [];
    for (const step of session) {
      const opener = step.effects?.closesShell && open.pop();
      if (opener) exits.set(opener, step);
      else if (opensShell(step)) open.push(step);
    }
  }
  return exits;
}

/**
 * Skips the commands that the page types into a shell somewhere else, as after `ssh HOST`.
 * That shell has ended by the time they are sent, so they would run in the project.
 */
export function withoutRemoteCommands(steps: Step[]): Step[] {
  if (!steps.some(({ effects }) => effects?.opensShell === "remote")) {
    return steps;
  }
  const exits = exitsOf(steps);
  const openers = new Map<string, Step>();
  return steps.map((step) => {
    const key = sessionKeyOf(step);
    const opener = openers.get(key);
    const exit = opener && exits.get(opener);
    if (opener && (exit || opener.scope.block === step.scope.block)) {
      if (step === exit) openers.delete(key);
      const skipReason =
        `it is typed into the shell that line ${opener.line} opens somewhere else`;
      return { ...step, skipReason, effects: undefined };
    }
    if (step.effects?.opensShell !== "remote") return step;
    if (opensShell(step)) openers.set(key, step);
    return step;
  });
}
