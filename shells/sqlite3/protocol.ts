/**
 * Only an interactive sqlite3 outlives an interrupt, and it echoes what is
 * typed. So all that is typed is `.read FILE`, with the marks inside the file.
 */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { RehearseError } from "../../src/core/model/errors.ts";
import type {
  Dialogue,
  LaunchContext,
  Protocol,
  Reply,
  Switches,
} from "../../src/core/session/driver.ts";
import {
  fillSend,
  fillSentinel,
  leftOpen,
} from "../../src/core/session/template.ts";
import { askInTurn, splitErrors } from "../sql/pasted.ts";
import { returnsRows, statementsOf } from "../sql/statements.ts";
import { EXIT, scanSqlite } from "./scanner.ts";
import { withHeader } from "./tables.ts";

/** An error as it is worded for a file, with the lines that point at its place. */
const ERROR_IN_FILE =
  /(Parse error|Runtime error|Error):? near line \d+(?: of [^:\n]*)?:(.*\n(?:.*\n +(?:\^--- error here|error here ---\^)\n)?)/;
const MESSAGE =
  /^(?:(?:Parse|Runtime) error|Error|ERROR|Usage|System command returns)\b.*\n(?:.*\n +(?:\^--- error here|error here ---\^)\n)?/gm;
const SWITCH = /^\.(bail|echo)\s+(\w+)\s*$/;
const SAFE =
  "sqlite3 -safe forbids .read and .shell, through which rehearse drives it";

/** A `.read` of a file, in characters that a line editor passes on. */
function read(path: string): string {
  const octal = (text: string) =>
    [...Buffer.from(text)].map((byte) =>
      `\\${byte.toString(8).padStart(3, "0")}`
    ).join("");
  return `.read "${path.replace(/[^\w/.-]+/g, octal)}"\n`;
}

/** Gives a dot command that reads standard input an empty one. */
function withoutInput(command: string): string {
  if (!command.startsWith(".")) return command;
  return command
    .replace(/^\.(sh(e|el|ell)?|sy(s|st|ste|stem)?)\s/, "$&exec </dev/null; ")
    .replace(/^\.(read|import)\s.*?['"]\|/, "$&exec </dev/null; ")
    .replace(/(?<=[\s'"])\/dev\/(stdin|fd\/0)\b/, "/dev/null");
}

/** On a pipe, an error overtakes the rows before it, and names a line of our file. */
function asOnTerminal(command: string, output: string): string {
  const error = command.startsWith(".") ? null : ERROR_IN_FILE.exec(output);
  return error
    ? `${output.replace(error[0], "")}${error[1]}:${error[2]}`
    : output;
}

export function sqliteProtocol(
  { adapter, marker, env, scratchFolder }: LaunchContext,
): Protocol {
  const file = (name: string) => join(scratchFolder(), name);
  // Unlike .print, this still reaches rehearse after `.output FILE`.
  const mark = (name: string) => `.shell echo ${marker}${name}\n`;
  const hasFlag = (name: string) =>
    adapter.command.some((word) => word.replace(/^--/, "-") === `-${name}`);
  if (hasFlag("safe")) throw new RehearseError(SAFE);
  /** Settings that would act on rehearse's own lines. They are on only during the page's. */
  const isOn: Record<string, boolean> = {
    bail: hasFlag("bail"),
    echo: hasFlag("echo"),
  };
  /** A `.once` waits here for the command that it is meant for. */
  let once = "";
  let hasChosenMode = false;
  let hasNullValue = hasFlag("nullvalue");
  let showsStatistics = hasFlag("stats");
  let isRedirected = false;
  /** Whether the last request was run in a mode that gives each cell as a literal. */
  let isQuoted = false;

  Deno.writeTextFileSync(
    file("run"),
    `.bail off\n${mark("begin")}${read(file("command"))}${mark("end")}` +
      `${fillSentinel(adapter, `${marker}status`)}\n`,
  );
  Deno.writeTextFileSync(file("ready"), mark("ready"));

  function* exchange(
    text: string,
  ): Dialogue<{ output: string; exitCode: number }> {
    Deno.writeTextFileSync(file("command"), `${text}\n`);
    // An interrupt abandons the first file, but not the second.
    let move = read(file("run")) + read(file("ready"));
    let output: string | undefined;
    let exitCode = 1;
    while (true) {
      const { before, answer } = yield move;
      move = "";
      if (answer === "end") output = before;
      if (answer.startsWith("status ")) exitCode = Number(answer.slice(7));
      if (answer === "ready") {
        output ??= before.replace(/sqlite> [^\n]*\n?$/, "");
        return { output, exitCode };
      }
    }
  }

  function* type(command: string): Dialogue<Reply> {
    const { open } = scanSqlite(command);
    if (open) return leftOpen(open);
    // In a file, only a status other than 0 ends sqlite3, and it does not close the database.
    // The system reports 256 as 0.
    if (EXIT.test(command)) {
      return yield* exchange(
        `.open\n.exit ${Number(command.split(/\s+/)[1]) || 256}`,
      );
    }
    const [, name, value] = SWITCH.exec(command) ?? [];
    const echo = isOn.echo ? `${command}\n` : "";
    if (name || /^\.once\s+\S/.test(command)) {
      if (name) isOn[name] = /^(on|yes|[1-9]\d*)$/i.test(value);
      else once = `${command}\n`;
      return { output: echo, exitCode: 0 };
    }
    hasChosenMode ||= /^\.mode\s+\S/.test(command);
    hasNullValue ||= /^\.nullv/.test(command);
    if (/^\.stats\s/.test(command)) showsStatistics = !/\soff\b/.test(command);
    if (/^\.out/.test(command)) isRedirected = /\s(?!stdout\b)\S/.test(command);
    const text = once + withoutInput(fillSend(adapter, command));
    once = "";
    const reply = yield* exchange(
      (isOn.bail && /^\.read\s/.test(command) ? ".bail on\n" : "") + text,
    );
    return {
      output: echo + asOnTerminal(command, reply.output),
      exitCode: /^System command returns \d+\n$/m.test(reply.output)
        ? 1
        : reply.exitCode,
    };
  }

  /** Types a command whose result the page shows as a table. The default mode draws none. */
  function* typeForTable(
    command: string,
    { isMarkdown, showsLiterals }: Switches,
    mayChooseMode: boolean,
  ): Dialogue<Reply> {
    const choosesMode = mayChooseMode &&
      /\blist\b/.test((yield* exchange(".mode")).output);
    // With no rows sqlite3 prints no header, which a Markdown table needs.
    const needsHeader = isMarkdown && !once && !isRedirected &&
      !showsStatistics && returnsRows(command, scanSqlite);
    isQuoted = choosesMode && !hasNullValue && showsLiterals === true;
    const mode = isQuoted ? "qbox" : "table";
    if (choosesMode) yield* exchange(`.mode ${mode} --wrap 0`);
    if (needsHeader) yield* exchange(".stats stmt");
    const reply = yield* type(command);
    if (needsHeader) yield* exchange(".stats off");
    if (choosesMode) yield* exchange(".mode list");
    return needsHeader ? { ...reply, output: withHeader(reply.output) } : reply;
  }

  const [program, ...options] = adapter.command;
  return {
    argv: [program, "-interactive", "-init", "/dev/null", ...options],
    env: { ...env, SQLITE_HISTORY: file("history") },
    *greet() {
      yield ".echo off\n" + read(file("ready"));
      for (const statement of statementsOf(adapter.init ?? "", scanSqlite)) {
        yield* type(statement);
      }
    },
    *ask(request) {
      const { mode, switches, splitsErrors } = request;
      const mayChooseMode = mode !== undefined || !hasChosenMode;
      isQuoted = false;
      const ask = (command: string) =>
        switches?.showsTable && !command.startsWith(".")
          ? typeForTable(command, switches, mayChooseMode)
          : type(command);
      const merged = yield* askInTurn(request, scanSqlite, ask);
      const reply = splitsErrors ? splitErrors(merged, MESSAGE) : merged;
      return isQuoted ? { ...reply, forms: { literals: reply.output } } : reply;
    },
    resynchronize: () => exchange(""),
  };
}
