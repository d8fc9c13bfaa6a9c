import { type Draft, sessionKeyOf, type Step } from "../core/read/steps.ts";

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

/** Who a shell command's prompt says that the reader is: `ada@web1`, from `ada@web1:~$`, or `web1`, from `web1$`. */
function identityOf(step: Step): string | undefined {
  if (step.kind !== "command" || !step.opening || !step.effects?.calls) return;
  const { prompt, start } = step.opening;
  const text = prompt.exec(`${step.slot.block.lines[start]} `)?.[0] ?? "";
  return (/[\w.-]+@[\w.-]+/.exec(text) ?? /^\w[\w.-]*/.exec(text))?.[0];
}

/** `web1`, from `ada@web1.example.com`. An address stays whole. */
function hostOf(word: string): string {
  return word.replace(/^.*@/, "").replace(/(?<=^\D[^.]*)\..*/, "")
    .toLowerCase();
}

/**
 * Skips the commands that the page types into a shell somewhere else, as after `ssh HOST`.
 * That shell has ended by the time they are sent, so they would run in the project.
 */
export function skipRemoteCommands(steps: readonly Draft[]): void {
  if (!steps.some(({ effects }) => effects?.opensShell === "remote")) return;
  const exits = exitsOf(steps);
  const openers = new Map<string, Step>();
  /** The identities in the prompts of commands that are meant for this machine. */
  const local = new Set<string | undefined>([undefined]);
  const loginsByHost = new Map<string, Step>();
  /** The last login that the page never leaves. An alias or a container may show any name in its prompt. */
  let unclosed: Step | undefined;

  /** The earlier login that the command's prompt names, if any. */
  function loginNamedBy(step: Step): Step | undefined {
    const identity = identityOf(step);
    if (local.has(identity)) return undefined;
    const login = loginsByHost.get(hostOf(identity ?? "")) ?? unclosed;
    if (!login) local.add(identity);
    return login;
  }

  for (const step of steps) {
    const key = sessionKeyOf(step);
    const opener = openers.get(key);
    const exit = opener && exits.get(opener);
    const isInside = exit || opener?.scope.block === step.scope.block;
    const login = isInside ? opener : loginNamedBy(step);
    if (step === exit) openers.delete(key);
    if (step.effects?.opensShell === "remote") {
      const words = step.effects.calls?.flatMap(({ words }) => words.slice(1));
      for (const word of words ?? []) loginsByHost.set(hostOf(word), step);
      if (opensShell(step) && !exits.has(step)) unclosed = step;
      if (!login && opensShell(step)) openers.set(key, step);
    }
    if (!login) continue;
    step.effects = undefined;
    step.skipReason =
      `it is typed into the shell that line ${login.line} opens somewhere else`;
  }
}
