import { type Environment, without } from "../../src/core/os/environment.ts";
import { shellQuote } from "../../src/core/os/quote.ts";
import type {
  Dialogue,
  LaunchContext,
  Mark,
  Move,
  Protocol,
  Reply,
} from "../../src/core/session/driver.ts";
import { ErrorFile } from "../../src/core/session/error_file.ts";
import {
  exitCodeOf,
  fillSend,
  leftOpen,
} from "../../src/core/session/template.ts";
import { shellSyntax } from "./grammar.ts";
import { History, withRefusedStatus } from "./history.ts";
import type { ShellDialect } from "./lexer.ts";

// A sentinel command would clobber $?, $_ and PIPESTATUS, so these shells print
// the mark as their prompt: the status at PS1, and MORE at PS2.
export const MORE = "more";
export const SYNCED = "synced";
/** Parts the status from those of a pipeline's stages. */
export const STAGES = "/";

/** Opens a line that rehearse types for itself, which the shells keep out of `!!`. */
export const ASIDE = "\t \t";

/** When a child dies of a signal, bash tries to reset the terminal that it does not have. */
const NO_TERMINAL =
  /(ba)?sh(-?[\d.]+)?: \[\d+: \d+(?: \(\d+\))?\] tcsetattr: .*\n/g;

interface PromptShell {
  readonly dialect: ShellDialect;
  /** Text that installs the prompts, unless a start-up file does. */
  readonly bootstrap: string;
  readonly errorFile: ErrorFile;
  /** The line that closes `{ COMMAND`, takes its input away and adds the redirection; absent if hooks do that. */
  closingLine?(command: string, redirection: string): string;
  /** Given if the shell cannot keep a history of its own. */
  readonly history?: History;
  /** Whether both lines of a braced command may go in one write. */
  isOneWrite?(command: string): boolean;
}

/** The inherited environment, less what would change how a shell starts or prompts. */
export function shellEnvironment(env: Environment): Environment {
  return {
    // A child Python would buffer stdout on a pipe, and print it after stderr.
    PYTHONUNBUFFERED: "1",
    ...without(
      env,
      /^(PS[0-4]|PROMPT(_COMMAND|2)?|ENV|TMOUT|IGNOREEOF|MAIL(PATH)?|HIST\w+)$/,
    ),
  };
}

/** An init script as it is typed: without its comments, and with no prompt to read back for each line. */
export function asTyped(script: string): string {
  return `PS2=\n${script.replace(/^\s*(#.*\n\s*)*/gm, "")}`;
}

/** Puts values into an init script's `@NAME@` fields. */
export function fillScript(
  script: string,
  values: Record<string, string>,
): string {
  return script.replace(/@([A-Z_]+)@/g, (_, name: string) => values[name]);
}

/** For a prompt or printf: with its first letter in octal, `set` and `echo "$PS1"` do not print the marker. */
export function hiddenMarker(marker: string): string {
  return `\\${marker.charCodeAt(0).toString(8)}${marker.slice(1)}`;
}

/** Reads a prompt's answer: the status, then that of each stage of the last pipeline. */
export function statusesIn(
  answer: string,
): { exitCode: number; pipeStatuses?: number[] } {
  const divide = answer.indexOf(STAGES);
  if (divide === -1) return { exitCode: exitCodeOf(answer.trim()) };
  const exitCode = exitCodeOf(answer.slice(0, divide).trim());
  const stages = answer.slice(divide).match(/\d+/g) ?? [];
  return stages.length > 1
    ? { exitCode, pipeStatuses: stages.map(Number) }
    : { exitCode };
}

export function openIn(command: string, dialect: ShellDialect): string {
  const syntax = shellSyntax(command, dialect);
  return syntax.kind === "open" ? syntax.what : "a quote or a compound command";
}

function tidy(text: string): string {
  return text.includes("] tcsetattr: ") ? text.replace(NO_TERMINAL, "") : text;
}

function* untilMark(
  first: Move,
  isWanted: (answer: string) => boolean,
): Dialogue<Mark> {
  let mark = yield first;
  while (!isWanted(mark.answer)) mark = yield "";
  return mark;
}

function isStatus(answer: string): boolean {
  return answer !== MORE && answer !== SYNCED;
}

function* resynchronize(): Dialogue<void> {
  // The function prints SYNCED and returns the status that it found.
  yield* untilMark(
    "{ \\__rehearse_sync && \\:; } 2>/dev/null\n",
    (answer) => answer === SYNCED,
  );
  yield* untilMark("", isStatus);
}

function closing(
  command: string,
  { closingLine, errorFile }: PromptShell,
): string | undefined {
  return closingLine?.(
    command,
    errorFile.isOpen ? ` 2>>${shellQuote(errorFile.path)}` : "",
  );
}

/** Types a command as a person would: each line after the prompt that asks for it. */
function* typeLines(
  command: string,
  shell: PromptShell,
  history?: History,
): Dialogue<Reply> {
  const syntax = shellSyntax(command, shell.dialect);
  // Around an open command the closing brace would be a syntax error.
  if (syntax.kind === "open" && shell.closingLine) {
    return leftOpen(syntax.what);
  }
  // A syntax error runs nothing, and braces would change its wording.
  const isBare = syntax.kind === "invalid" && !command.includes("\n");
  const closingLine = isBare ? undefined : closing(command, shell);
  let output = "";
  let answer = "0";
  const expands = history && History.mayBeUsedBy(command);
  if (expands) yield history.loader;
  const lines = command.split("\n");
  for (const [at, typed] of lines.entries()) {
    // Behind the brace, bash would not see that ^old^new opens the line.
    const line = expands && at === 0 ? typed.replace(/^\^/, "!!:s^") : typed;
    // After a syntax error the shell is back at PS1, and the brace is gone.
    const opening = closingLine && answer !== MORE ? "{ " : "";
    if (opening && /^\s*(#|$)/.test(line)) continue;
    const mark = yield `${opening}${line}\n`;
    answer = mark.answer;
    // Nothing runs before the brace is closed, so this is the shell's echo of the expanded line.
    const isEcho = expands && mark.before.startsWith(opening) &&
      mark.before !== "" && answer === MORE;
    if (isEcho) lines[at] = mark.before.slice(opening.length).trimEnd();
    output += isEcho ? `${lines[at]}\n` : mark.before;
  }
  if (answer === MORE || !expands) history?.add(lines.join("\n"));
  if (closingLine && answer === MORE) {
    const mark = yield `${closingLine}\n`;
    output += mark.before;
    answer = mark.answer;
  }
  if (answer !== MORE) {
    return withRefusedStatus({ output, ...statusesIn(answer) }, command);
  }
  // zsh notices the interrupt only once it has read a line.
  const afterInterrupt = shell.dialect === "zsh" ? "\n" : "";
  yield* untilMark({ afterInterrupt }, isStatus);
  yield* resynchronize();
  return leftOpen(openIn(command, shell.dialect), output);
}

function* sendInOneWrite(
  command: string,
  shell: PromptShell,
  history?: History,
): Dialogue<Reply> {
  history?.add(command);
  const first = yield `{ ${command}\n${closing(command, shell)}\n`;
  const second = yield "";
  if (second.answer === MORE) {
    yield* untilMark({ afterInterrupt: "" }, isStatus);
    return leftOpen("something in an alias", first.before);
  }
  // If the first line was rejected, the second only adds a complaint about the brace.
  return first.answer === MORE
    ? {
      output: first.before + second.before,
      ...statusesIn(second.answer),
    }
    : { output: first.before, ...statusesIn(first.answer) };
}

/** The protocol of an interactive shell whose prompts are the marks. */
export function promptProtocol(
  { adapter, scratchFolder }: LaunchContext,
  own: Omit<PromptShell, "errorFile">,
): Omit<Protocol, "argv" | "env"> {
  const errorFile = new ErrorFile(scratchFolder);
  const shell = { ...own, errorFile };
  const isOneWrite = (text: string) => shell.isOneWrite?.(text) ?? false;
  return {
    *greet() {
      yield* untilMark(shell.bootstrap, isStatus);
      if (adapter.init) yield* typeLines(adapter.init, shell);
    },
    *ask({ text: command, splitsErrors, isQuery }) {
      const text = (isQuery ? ASIDE : "") + fillSend(adapter, command);
      if (splitsErrors) errorFile.open();
      const reply = yield* (isOneWrite(text) ? sendInOneWrite : typeLines)(
        text,
        shell,
        isQuery ? undefined : shell.history,
      );
      const errors = errorFile.overflowed ? undefined : errorFile.take();
      return {
        ...reply,
        output: tidy(reply.output),
        errors: errors && tidy(errors),
      };
    },
    canQueue: ({ text, splitsErrors }) =>
      !splitsErrors && isOneWrite(fillSend(adapter, text)),
    errorFile,
    resynchronize,
  };
}
