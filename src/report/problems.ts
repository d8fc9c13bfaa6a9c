/** Puts each problem into words. */
import { clipped, type Outcome } from "../core/judge/outcome.ts";
import {
  ECHOED_MARKER,
  type Problem,
  type Remedy,
} from "../core/model/problem.ts";
import type { Document } from "../core/read/read.ts";
import { adapterNameOf, isExample, scriptName } from "../core/read/steps.ts";
import { adapterAdvice, promptIn } from "../guess/unknown_repl.ts";

const SHOW_ERROR = "if it is meant to fail, show its error on the page";

/** The reasons of the problems that carry no details. */
const REASONS = {
  "output-limit": "stopped at the output limit of 16 MiB",
  "interrupted": "interrupted",
  "not-continued":
    "the command had ended where the page shows a continuation prompt, and did not print that line either",
  "typed-tab":
    "it holds a tab, which the REPL's line editor would take as a key: write spaces, or an escape such as \\t",
  "echoed-marker": `its adapter ${ECHOED_MARKER}`,
  "not-reached":
    "the page shows a result for this line, but the code passed over it",
  "typed-input": "the page shows typed input that the command does not print",
  "wrong-folder": "it failed to change folder",
  "undocumented-output": "it prints output that the page leaves out",
  "id-conflict": "an id disagrees with the earlier commands",
  "unexpected-success": "it succeeds, where the page shows an error",
  "fatal-status": "it could not start, or a signal ended it",
  "background-ended": "it ended, where the page shows it staying up",
};

function differenceUnder({ varies, match, terminal }: Remedy = {}): string {
  if (terminal || !(varies || match)) return "the output differs";
  if (varies) return "the output differs in values that may vary";
  return match === "words"
    ? "the output differs only in spaces and line ends"
    : "the same lines come in another order";
}

function unanswered(
  { why, question }: Extract<Problem, { kind: "unanswered" }>,
): string {
  if (why === "full-screen") {
    return "it opens a full-screen program, such as an editor, which a page cannot show";
  }
  if (why === "hidden") {
    return `it hides what is typed at "${question}", so the page cannot show the answer: give it in the answers option`;
  }
  return question === ""
    ? "it waits for input, but the output so far is not what the page shows before an answer"
    : `it waits for input at "${question}", which the page does not answer`;
}

export function reasonFor(problem: Problem): string {
  if ("wasKilled" in problem && problem.wasKilled) {
    const reason = reasonFor({ ...problem, wasKilled: false });
    return `${reason}; it ignored the interrupt and was killed`;
  }
  switch (problem.kind) {
    case "timeout":
      return `timed out after ${problem.ms / 1000} s`;
    case "unanswered":
      return unanswered(problem);
    case "incomplete":
      if (problem.prompt) {
        return `the command is incomplete, or its output has no final newline and looks like the continuation prompt: its interpreter waits at "${problem.prompt}"`;
      }
      return `the command is incomplete: ${
        problem.open
          ? `${problem.open} is still open`
          : "its interpreter waits for more of it"
      }`;
    case "needs-terminal":
      return `${problem.feature} needs a terminal, and there is none`;
    case "output-read-as-input":
      return `it reads "${problem.line}", which the page seems to show as output; if that line is input, write ^D after the input, or list it in the answers option`;
    case "wrong-output":
      return differenceUnder(problem.remedy);
    case "wrong-status":
      return `the exit status should be ${problem.wanted}`;
    case "hidden-error":
      return `a wildcard hides an error: ${clipped(problem.error, 200)}`;
    case "missing":
      return `missing ${problem.missing.kind}: ${problem.missing.name}`;
    case "too-deep":
      return `a value with more than ${problem.limit} levels is compared only as text, and the text differs`;
    case "still-failing":
      return `it still fails after ${problem.seconds} s`;
    case "interpreter-ended":
      return `the interpreter ended with status ${problem.exitCode}`;
    case "midway-failure":
      return `a command in the middle failed with status ${problem.exitCode}`;
    case "refused":
    case "cannot-run":
      return problem.message.split("\n")[0];
    case "no-source":
    case "not-opened":
    case "slow-pattern":
      return problem.message;
    default:
      return REASONS[problem.kind];
  }
}

/** The reason, with what it was that failed unless that is a command. */
function reasonAt({ step, exitCode }: Outcome, problem: Problem): string {
  const { kind } = problem;
  if (kind === "wrong-status" && problem.wanted === 0) {
    if (step.kind === "run") {
      return `the block failed when run with ${step.command.join(" ")}`;
    }
    if (step.kind === "command" && step.rules.tolerance.language) {
      return "it raised an error that the page does not show";
    }
  }
  if (step.kind === "source" && kind !== "no-source") {
    return `the block differs from ${step.target}`;
  }
  if (isExample(step) || kind === "cannot-run" || kind === "interrupted") {
    return reasonFor(problem);
  }
  if (step.kind === "if" && kind === "timeout") {
    return `the condition gave no answer within ${problem.ms / 1000} s`;
  }
  return `${scriptName(step)} failed: ${
    kind === "wrong-status"
      ? `exit status ${exitCode}`
      : kind === "wrong-folder"
      ? "it did not change folder"
      : reasonFor(problem)
  }`;
}

/** For a shell command that seems to open a REPL, since the page shows prompts that it did not print. */
function unknownReplHint(
  { step, actual = "" }: Outcome,
  { kind }: Problem,
): string | undefined {
  const [call, ...others] = step.effects?.calls ?? [];
  if (
    step.kind !== "command" || !call || others.length > 0 ||
    (kind !== "typed-input" && kind !== "wrong-output")
  ) return undefined;
  const prompt = promptIn(step.expected);
  if (!prompt || promptIn(actual.split("\n")) === prompt) return undefined;
  return `if it opens a REPL, ${
    adapterAdvice(prompt, { program: call.words[0] })
  }`;
}

function hintAt(
  { step, exitCode, changes }: Outcome,
  problem: Problem,
  spell: Document["spellDirective"],
): string | undefined {
  if (!isExample(step)) return undefined;
  if (step.kind === "source") {
    return problem.kind === "no-source"
      ? undefined
      : "--fix copies the file in";
  }
  const add = (name: string, value?: string) => {
    const directive = spell?.(value ? `${name}=${value}` : name);
    return directive
      ? `put ${directive} above the block`
      : `add a rule under blocks that says ${name}: ${value ?? true}`;
  };
  const useTerminal =
    `the page seems to show a terminal, and this ran on pipes: ${
      add("terminal")
    }, or set terminal: true`;
  switch (problem.kind) {
    case "timeout":
      return problem.needsTerminal
        ? useTerminal
        : `if it needs longer, raise timeout; if it never ends, ${add("skip")}`;
    case "unanswered":
      return "show the answer after its question; give a hidden one in the answers option";
    case "missing": {
      const { kind, name } = problem.missing;
      if (kind === "program") {
        return `install it, provide it in a setup, or ${add("requires", name)}`;
      }
      const setup = step.adapter && spell?.(`setup:${adapterNameOf(step)} ...`);
      return `provide it under setup in rehearse.yaml${
        setup ? `, or put ${setup} above the block` : ""
      }`;
    }
    case "typed-input":
      return problem.remedy?.terminal
        ? useTerminal
        : "commands get no input: give another prompt a block of its own, or skip this block";
    case "wrong-output": {
      const { terminal, varies, match } = problem.remedy ?? {};
      if (terminal) return useTerminal;
      if (varies) {
        return `if they do, add varies: [${varies.join(", ")}]${
          match ? ` and match: ${match}` : ""
        } to rehearse.yaml`;
      }
      if (match === "words") {
        return `run --fix; if they vary, ${add("match", match)}`;
      }
      if (match) return `if the order varies, ${add("match", match)}`;
      if (exitCode === 0 && changes?.every(({ kind }) => kind === "same")) {
        return "it may differ only in space at a line's end, or in blank lines; if the new output is right, run --fix";
      }
      return exitCode === 0
        ? "if the new output is right, run --fix; where it varies, write ..."
        : "the command failed; if it is meant to, run --fix --force";
    }
    case "wrong-status":
      if (exitCode === 0) {
        return "the command now succeeds; --fix --force removes the status from the page";
      }
      return step.rules.tolerance.assertsStatus && step.kind === "command"
        ? `if it is meant to fail so, end its output with [${exitCode}]`
        : SHOW_ERROR;
    case "interpreter-ended":
      return step.adapter?.notation.isExit(step.text)
        ? `if it is meant to end so, put [${exitCode}] under it`
        : undefined;
    case "hidden-error":
      return SHOW_ERROR;
    case "slow-pattern":
      return "simplify it: a repeat inside a repeat, as in (a+)+, can take for ever";
    case "wrong-folder":
      return "make the folder in a setup, or set cwd";
    case "undocumented-output":
      return "--fix adds it; undocumented-output: ignore allows it";
    case "id-conflict":
      return "the page must write one real value as one id throughout; --fix does that";
    case "unexpected-success":
      return "if that is right, tag the block below it as output";
  }
}

/** Why a step did not pass, and what to do about it. `spell` writes a directive as its file would. */
export function explain(
  outcome: Outcome,
  spell: Document["spellDirective"],
): { reason?: string; hint?: string } {
  const { status, problem, skip } = outcome;
  return status === "passed" || !problem ? { reason: skip?.reason } : {
    reason: reasonAt(outcome, problem),
    hint: unknownReplHint(outcome, problem) ?? hintAt(outcome, problem, spell),
  };
}
