import { leftOpen } from "../../src/core/adapter/notation.ts";
import type {
  Dialogue,
  LaunchContext,
  Protocol,
  Reply,
} from "../../src/core/session/driver.ts";
import { fillSend, fillSentinel } from "../../src/core/session/template.ts";
import { askInTurn, splitErrors } from "../sql/pasted.ts";
import { withoutDiscards, withQuotedData } from "./copy_data.ts";
import {
  asOnTerminal,
  stopsOnErrorAfter,
  terminalFeatureIn,
  trialConnection,
  wentOnAfterError,
} from "./interactive.ts";
import { psqlLaunch } from "./launch.ts";
import { MESSAGE } from "./output.ts";
import { END_OF_DATA, scanSql } from "./scanner.ts";
import { ERROR_LINE } from "./tolerance.ts";

const OPEN_COPY = "COPY data (it ends at \\.)";
/** On a terminal these words quit; on a pipe they would be SQL. */
const QUIT = /^\s*(exit|quit)[\s;]*$/;
const CONNECT = /^\s*\\c(?:onnect)? +([^\n`\\]+)$/;
const CLIENT_ERROR =
  /^(invalid command \\|backslash commands are restricted|\\\S+: |.*: (No such file or directory|Is a directory|Permission denied|(command )?not found)$|Did not find any )/m;

interface PsqlReply {
  readonly output: string;
  /** Undefined if psql was not at a fresh prompt. */
  readonly status?: string;
  /** Whether it was in a branch of `\if` that does not run. */
  readonly isIgnoring?: boolean;
}

/** Lines that do nothing at a fresh prompt, but close a quote or a comment and clear the buffer. */
function closers(command: string): string {
  const tags = new Set(command.match(/\$(?:[A-Za-z_]\w*)?\$/g));
  const comments = (command.match(/\/\*/g) ?? []).map(() => "*/");
  return ["'", '"', ...tags, ...comments].map((text) => `-- ${text} \\r\n`)
    .join("");
}

/** `:ERROR` covers only the last SQL statement, and outlasts backslash commands. */
export function exitCodeOf(
  command: string,
  { output, status }: PsqlReply,
): number {
  const isMeta = /^\s*\\/.test(command);
  if (/^\s*\\(q?echo|warn)\b/.test(command) && !command.includes("\n")) {
    return 0;
  }
  const failed = ERROR_LINE.test(output) ||
    (isMeta ? CLIENT_ERROR.test(output) : status === "true");
  return failed ? 1 : 0;
}

export function psqlProtocol(context: LaunchContext): Protocol {
  const { adapter, marker, server } = context;
  const { argv, env } = psqlLaunch(context);
  let serial = 0;
  let running = "";
  /** As the page has set it. In psql it stays off, since on a pipe it would end psql. */
  let stopsOnError = false;

  /**
   * The word "idle" goes into the query buffer and is printed back: alone, it
   * shows that nothing was left there. The last line is an unknown command,
   * because its error is all that psql prints inside a false `\if`.
   */
  function* exchange(text: string): Dialogue<PsqlReply> {
    const [echo, last] = [`e${++serial}`, `z${serial}`];
    let move = `${text}\n\\set ON_ERROR_STOP off\n` +
      `${fillSentinel(adapter, marker + echo)}\nidle\n\\p\n\\r\n` +
      `${closers(text)}\\${marker}${last}\n`;
    let output = "";
    let status: string | undefined;
    while (true) {
      const { before, answer } = yield move;
      move = "";
      if (answer === last && status !== undefined) {
        return {
          output,
          status: before.startsWith("idle\n") ? status : undefined,
        };
      }
      if (answer === last) {
        output += before.replace(/(Query buffer.*\n)*invalid command \\$/, "");
        return { output, isIgnoring: /^\s*\\(if|elif|else)\b/m.test(text) };
      }
      if (status === undefined) output += before;
      if (answer.startsWith(`${echo} `)) status = answer.slice(echo.length + 1);
    }
  }

  /** What a terminal shows for a `\connect` that would fail. */
  function* connectionFailure(command: string): Dialogue<string | undefined> {
    const argument = CONNECT.exec(command)?.[1];
    if (argument === undefined) return undefined;
    const { output } = yield* exchange(trialConnection(argv[0], argument));
    const complaint = /^(?:\\connect: )?(.*)\nstatus 1\n$/s.exec(output)?.[1]
      .trimEnd();
    return complaint && `${complaint}\nPrevious connection kept\n`;
  }

  function* type(command: string): Dialogue<Reply> {
    const scanner = scanSql(
      QUIT.test(command) ? "\\q" : fillSend(adapter, command),
    );
    const feature = command.trim() === "help"
      ? "help"
      : terminalFeatureIn(scanner.metaCommands);
    if (feature) {
      return { output: "", refusal: { kind: "needs-terminal", feature } };
    }
    const open = scanner.copiedRows ? OPEN_COPY : scanner.open;
    if (open) return { output: "", refusal: leftOpen(open) };
    // A COPY shown with no data should fail. If it does not, it must not read the sentinel as rows.
    const hasNoData = scanner.copiedRows === 0;
    running = command;
    const failure = yield* connectionFailure(command);
    if (failure) return { output: failure, exitCode: 1 };
    const lines = withQuotedData(scanner, marker).map(asOnTerminal);
    if (hasNoData) lines.push(END_OF_DATA);
    const answer = yield* exchange(lines.join("\n"));
    const printed = withoutDiscards(answer.output, scanner);
    const output = hasNoData
      ? printed.replace("invalid command \\.\n", "")
      : printed;
    if (answer.isIgnoring) {
      yield* exchange("\\endif");
      return { output, refusal: leftOpen("a false \\if") };
    }
    if (answer.status === undefined) {
      return { output, refusal: leftOpen("a statement") };
    }
    stopsOnError = stopsOnErrorAfter(scanner.metaCommands, stopsOnError);
    if (stopsOnError && wentOnAfterError(output)) {
      return {
        output,
        refusal: { kind: "needs-terminal", feature: "ON_ERROR_STOP in a file" },
      };
    }
    const exitCode = exitCodeOf(command, answer);
    return hasNoData && exitCode === 0
      ? { output, refusal: leftOpen(OPEN_COPY) }
      : { output, exitCode };
  }

  return {
    argv: [
      ...argv,
      "--no-psqlrc",
      "--no-password",
      // A width to compare with under `\x auto`.
      "--pset=columns=200",
    ],
    // An editor would read the sentinel as keystrokes.
    env: { ...env, PSQL_EDITOR: "false" },
    *greet() {
      yield* exchange(`\\set ERROR false\n${adapter.init ?? ""}`);
    },
    *ask(request) {
      const reply = yield* askInTurn(request, scanSql, type);
      return request.splitsErrors ? splitErrors(reply, MESSAGE) : reply;
    },
    *resynchronize() {
      yield* exchange("");
    },
    // Ctrl-C ends a psql that is not on a terminal, so it is kept for backslash commands.
    // With no query left to cancel, plain SQL is only printing its result, and will end by itself.
    cancel: server &&
      (async () => await server.cancel() || !/(^|\s)\\[!a-z]/.test(running)),
  };
}
