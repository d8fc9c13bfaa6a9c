import type {
  Dialogue,
  LaunchContext,
  Protocol,
  Reply,
} from "../../src/core/session/driver.ts";
import {
  fillSend,
  fillSentinel,
  leftOpen,
} from "../../src/core/session/template.ts";
import { askInTurn, splitErrors } from "../sql/pasted.ts";
import { END_OF_DATA } from "../sql/scanner.ts";
import {
  forPipe,
  stopsOnErrorAfter,
  terminalFeatureIn,
  trialConnection,
  wentOnAfterError,
  withoutDiscards,
} from "./interactive.ts";
import { psqlLaunch } from "./launch.ts";
import { MESSAGE } from "./output.ts";
import { scanSql } from "./scanner.ts";
import { ERROR_LINE } from "./tolerance.ts";

const OPEN_COPY = "COPY data (it ends at \\.)";
const FALSE_IF = "a false \\if";
/** On a terminal these words quit; on a pipe they would be SQL. */
const QUIT = /^\s*(exit|quit)[\s;]*$/;
const CONNECT = /^\s*\\c(?:onnect)? +([^\n`\\]+)$/;
const CLIENT_ERROR =
  /^(invalid command \\|backslash commands are restricted|\\\S+: |.*: (No such file or directory|Is a directory|Permission denied|(command )?not found)$|Did not find any )/m;

interface PsqlReply {
  readonly output: string;
  readonly status?: string;
  /** What kept psql from a fresh prompt. */
  readonly open?: string;
}

function needsTerminal(output: string, feature: string): Reply {
  return { output, refusal: { kind: "needs-terminal", feature } };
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
  // A width to compare with under `\x auto`.
  const { argv, env } = psqlLaunch(context, "--pset=columns=200");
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
    let mark = yield `${text}\n\\set ON_ERROR_STOP off\n` +
      `${fillSentinel(adapter, marker + echo)}\nidle\n\\p\n\\r\n` +
      `${closers(text)}\\${marker}${last}\n`;
    let output = mark.before;
    while (mark.answer !== last && !mark.answer.startsWith(`${echo} `)) {
      mark = yield "";
      output += mark.before;
    }
    if (mark.answer === last) {
      return {
        output: output.replace(/(Query buffer.*\n)*invalid command \\$/, ""),
        open: /^\s*\\(if|elif|else)\b/m.test(text) ? FALSE_IF : "a statement",
      };
    }
    const status = mark.answer.slice(echo.length + 1);
    while (mark.answer !== last) mark = yield "";
    return mark.before.startsWith("idle\n")
      ? { output, status }
      : { output, open: "a statement" };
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
    const feature = terminalFeatureIn(scanner);
    if (feature) return needsTerminal("", feature);
    // A COPY shown with no data should fail. If it does not, it must not read the sentinel as rows.
    const hasNoData = scanner.copying?.line === scanner.lines.length - 1;
    if (hasNoData) scanner.feed(END_OF_DATA);
    const open = scanner.copying ? OPEN_COPY : scanner.open;
    if (open) return leftOpen(open);
    running = command;
    const failure = yield* connectionFailure(command);
    if (failure) return { output: failure, exitCode: 1 };
    const answer = yield* exchange(forPipe(scanner, marker));
    const output = withoutDiscards(answer.output, scanner);
    if (answer.open === FALSE_IF) yield* exchange("\\endif");
    if (answer.open) return leftOpen(answer.open, output);
    stopsOnError = stopsOnErrorAfter(scanner) ?? stopsOnError;
    if (stopsOnError && wentOnAfterError(output)) {
      return needsTerminal(output, "ON_ERROR_STOP in a file");
    }
    const exitCode = exitCodeOf(command, answer);
    return hasNoData && exitCode === 0
      ? leftOpen(OPEN_COPY, output)
      : { output, exitCode };
  }

  return {
    argv,
    env,
    *greet() {
      yield* exchange(`\\set ERROR false\n${adapter.init ?? ""}`);
    },
    *ask(request) {
      const reply = yield* askInTurn(request, scanSql, type);
      return request.splitsErrors ? splitErrors(reply, MESSAGE) : reply;
    },
    resynchronize: () => exchange(""),
    // Ctrl-C ends a psql that is not on a terminal, so it is kept for backslash commands.
    // With no query left to cancel, plain SQL is only printing its result, and will end by itself.
    cancel: server &&
      (async () => await server.cancel() || !/(^|\s)\\[!a-z]/.test(running)),
  };
}
