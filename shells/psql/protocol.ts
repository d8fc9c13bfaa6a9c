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
  restrictionAfter,
  stopsOnErrorAfter,
  trialConnection,
  typedLineRewriter,
  wentOnAfterError,
} from "./interactive.ts";
import { psqlLaunch } from "./launch.ts";
import { MESSAGE } from "./output.ts";
import { END_OF_DATA, type MetaCommand, scanSql } from "./scanner.ts";
import { ERROR_LINE } from "./tolerance.ts";

const ASKS_THE_USER = /^(prompt|password)$/;
const CONNECT = /^\s*\\c(?:onnect)? +([^\n`\\]+)$/;
const CLIENT_ERROR =
  /^(invalid command \\|backslash commands are restricted|\\\S+: |.*: (No such file or directory|Is a directory|Permission denied|(command )?not found)$|Did not find any )/m;

interface PsqlReply {
  readonly output: string;
  /** Undefined if psql was not at a fresh prompt. */
  readonly status: string | undefined;
  /** Whether it was in a branch of `\if` that does not run. */
  readonly isIgnoring: boolean;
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
  { output, status }: Pick<PsqlReply, "output" | "status">,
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
  let restriction: string | undefined;
  /** As the page has set it. In psql it stays off, since on a pipe it would end psql. */
  let stopsOnError = false;
  const asOnTerminal = typedLineRewriter();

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
      if (answer === last) {
        if (status !== undefined) {
          const isIdle = before.startsWith("idle\n");
          return {
            output,
            status: isIdle ? status : undefined,
            isIgnoring: false,
          };
        }
        const isIgnoring = /^\s*\\(if|elif|else)\b/m.test(text);
        return {
          output: output +
            before.replace(/(Query buffer.*\n)*invalid command \\$/, ""),
          status,
          isIgnoring,
        };
      }
      if (status === undefined) output += before;
      if (answer.startsWith(`${echo} `)) status = answer.slice(echo.length + 1);
    }
  }

  /** `\restrict` forbids the sentinel, so it is lifted between the page's commands. */
  function* exchangeRestricted(
    text: string,
    commands: readonly MetaCommand[],
  ): Dialogue<PsqlReply> {
    const resume = restriction ? `\\restrict ${restriction}\n` : "";
    restriction = restrictionAfter(commands, restriction);
    if (!restriction) return yield* exchange(resume + text);
    const answer = yield* exchange(
      `${resume}${text}\n\\unrestrict ${restriction}`,
    );
    // An older psql knows neither command.
    const output = answer.output.replace(/invalid command \\unrestrict\n$/, "");
    if (output !== answer.output) restriction = undefined;
    return { ...answer, output };
  }

  /** What a terminal shows for a `\connect` that would fail. */
  function* connectionFailure(command: string): Dialogue<string | undefined> {
    const argument = CONNECT.exec(command)?.[1];
    if (argument === undefined || restriction) return undefined;
    const { output } = yield* exchange(trialConnection(argv[0], argument));
    const complaint = /^(?:\\connect: )?(.*)\nstatus 1\n$/s.exec(output)?.[1]
      .trimEnd();
    return complaint && `${complaint}\nPrevious connection kept\n`;
  }

  function* type(command: string): Dialogue<Reply> {
    // On a terminal these words quit; on a pipe they would be SQL.
    const scanner = scanSql(
      /^\s*(exit|quit)[\s;]*$/.test(command)
        ? "\\q"
        : fillSend(adapter, command),
    );
    if (command.trim() === "help") {
      return {
        output: "",
        refusal: { kind: "needs-terminal", feature: "help" },
      };
    }
    const question = scanner.metaCommands.find(({ name }) =>
      ASKS_THE_USER.test(name)
    )?.name;
    if (question) {
      return {
        output: "",
        refusal: { kind: "needs-terminal", feature: `\\${question}` },
      };
    }
    const open = scanner.copiedRows
      ? "COPY data (it ends at \\.)"
      : scanner.open;
    if (open) return { output: "", refusal: leftOpen(open) };
    // A COPY shown with no data should fail. If it does not, it must not read the sentinel as rows.
    const hasNoData = scanner.copiedRows === 0;
    running = command;
    const failure = yield* connectionFailure(command);
    if (failure) return { output: failure, exitCode: 1 };
    const lines = withQuotedData(scanner, marker, restriction);
    const answer = yield* exchangeRestricted(
      [...lines.map(asOnTerminal), ...hasNoData ? [END_OF_DATA] : []]
        .join("\n"),
      scanner.metaCommands,
    );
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
      ? { output, refusal: leftOpen("COPY data (it ends at \\.)") }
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
