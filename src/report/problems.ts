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

type ProblemOf<Kind> = Problem & { kind: Kind };

const SHOW_ERROR = "if it is meant to fail, show its error on the page";

function differenceUnder({ varies, match, terminal }: Remedy = {}): string {
  if (terminal || !(varies || match)) return "the output differs";
  if (varies) return "the output differs in values that may vary";
  return match === "words"
    ? "the output differs only in spaces and line ends"
    : "the same lines come in another order";
}

function unanswered({ why, question }: ProblemOf<"unanswered">): string {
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

function incomplete({ prompt, open }: ProblemOf<"incomplete">): string {
  if (prompt) {
    return `the command is incomplete, or its output has no final newline and looks like the continuation prompt: its interpreter waits at "${prompt}"`;
  }
  return open
    ? `the command is incomplete: ${open} is still open`
    : "the command is incomplete: its interpreter waits for more of it";
}

const REASONS: {
  [Kind in Problem["kind"]]: string | ((problem: ProblemOf<Kind>) => string);
} = {
  "timeout": ({ ms }) => `timed out after ${ms / 1000} s`,
  "output-limit": "stopped at the output limit of 16 MiB",
  "interrupted": "interrupted",
  "unanswered": unanswered,
  "incomplete": incomplete,
  "needs-terminal": ({ feature }) =>
    `${feature} needs a terminal, and there is none`,
  "output-read-as-input": ({ line }) =>
    `it reads "${line}", which the page seems to show as output; if that line is input, write ^D after the input, or list it in the answers option`,
  "not-continued":
    "the command had ended where the page shows a continuation prompt, and did not print that line either",
  "typed-tab":
    "it holds a tab, which the REPL's line editor would take as a key: write spaces, or an escape such as \\t",
  "echoed-marker": `its adapter ${ECHOED_MARKER}`,
  "not-reached":
    "the page shows a result for this line, but the code passed over it",
  "wrong-output": ({ remedy }) => differenceUnder(remedy),
  "wrong-status": ({ wanted }) => `the exit status should be ${wanted}`,
  "hidden-error": ({ error }) =>
    `a wildcard hides an error: ${clipped(error, 200)}`,
  "missing": ({ missing }) => `missing ${missing.kind}: ${missing.name}`,
  "typed-input": "the page shows typed input that the command does not print",
  "too-deep": ({ limit }) =>
    `a value with more than ${limit} levels is compared only as text, and the text differs`,
  "still-failing": ({ seconds }) => `it still fails after ${seconds} s`,
  "interpreter-ended": ({ exitCode }) =>
    `the interpreter ended with status ${exitCode}`,
  "midway-failure": ({ exitCode }) =>
    `a command in the middle failed with status ${exitCode}`,
  "wrong-folder": "it failed to change folder",
  "undocumented-output": "it prints output that the page leaves out",
  "id-conflict": "an id disagrees with the earlier commands",
  "unexpected-success": "it succeeds, where the page shows an error",
  "fatal-status": "it could not start, or a signal ended it",
  "background-ended": "it ended, where the page shows it staying up",
  "refused": ({ message }) => message.split("\n")[0],
  "cannot-run": ({ message }) => message.split("\n")[0],
  "no-source": ({ message }) => message,
  "not-opened": ({ message }) => message,
  "slow-pattern": ({ message }) => message,
};

export function reasonFor(problem: Problem): string {
  const words = REASONS[problem.kind] as string | ((of: Problem) => string);
  const reason = typeof words === "string" ? words : words(problem);
  return "wasKilled" in problem && problem.wasKilled
    ? `${reason}; it ignored the interrupt and was killed`
    : reason;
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
  const failed = `${scriptName(step)} failed`;
  if (kind === "wrong-status") return `${failed}: exit status ${exitCode}`;
  if (kind === "wrong-folder") return `${failed}: it did not change folder`;
  return `${failed}: ${reasonFor(problem)}`;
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
  const advice = adapterAdvice(prompt, { program: call.words[0] });
  return `if it opens a REPL, ${advice}`;
}

/** The hints that need no details. */
const HINTS: Partial<Record<Problem["kind"], string>> = {
  "unanswered":
    "show the answer after its question; give a hidden one in the answers option",
  "typed-input":
    "commands get no input: give another prompt a block of its own, or skip this block",
  "hidden-error": SHOW_ERROR,
  "slow-pattern":
    "simplify it: a repeat inside a repeat, as in (a+)+, can take for ever",
  "wrong-folder": "make the folder in a setup, or set cwd",
  "undocumented-output": "--fix adds it; undocumented-output: ignore allows it",
  "id-conflict":
    "the page must write one real value as one id throughout; --fix does that",
  "unexpected-success": "if that is right, tag the block below it as output",
};

function hintAt(
  { step, exitCode, changes }: Outcome,
  problem: Problem,
  spell: Document["spellDirective"],
): string | undefined {
  if (!isExample(step) || problem.kind === "no-source") return undefined;
  if (step.kind === "source") return "--fix copies the file in";
  const add = (name: string, value?: string) => {
    const directive = spell?.(value ? `${name}=${value}` : name);
    return directive
      ? `put ${directive} above the block`
      : `add a rule under blocks that says ${name}: ${value ?? true}`;
  };
  const { terminal, varies, match } = "remedy" in problem && problem.remedy ||
    {};
  if (terminal || (problem.kind === "timeout" && problem.needsTerminal)) {
    const cure = `${add("terminal")}, or set terminal: true`;
    return `the page seems to show a terminal, and this ran on pipes: ${cure}`;
  }
  switch (problem.kind) {
    case "timeout":
      return `if it needs longer, raise timeout; if it never ends, ${
        add("skip")
      }`;
    case "missing": {
      const { kind, name } = problem.missing;
      if (kind === "program") {
        return `install it, provide it in a setup, or ${add("requires", name)}`;
      }
      const setup = step.adapter && spell?.(`setup:${adapterNameOf(step)} ...`);
      const inPage = setup ? `, or put ${setup} above the block` : "";
      return `provide it under setup in rehearse.yaml${inPage}`;
    }
    case "wrong-output":
      if (varies) {
        const also = match ? ` and match: ${match}` : "";
        return `if they do, add varies: [${
          varies.join(", ")
        }]${also} to rehearse.yaml`;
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
    default:
      return HINTS[problem.kind];
  }
}

/** Why a step did not pass, and what to do about it. `spell` writes a directive as its file would. */
export function explain(
  outcome: Outcome,
  spell: Document["spellDirective"],
): { reason?: string; hint?: string } {
  const { status, problem } = outcome;
  return status === "passed" || !problem ? {} : {
    reason: reasonAt(outcome, problem),
    hint: unknownReplHint(outcome, problem) ?? hintAt(outcome, problem, spell),
  };
}
