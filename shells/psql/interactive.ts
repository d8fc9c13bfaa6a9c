import { shellQuote } from "../../src/core/os/quote.ts";
import type { MetaCommand } from "./scanner.ts";

const SET_ECHO = /^\s*\\(?:set\s+ECHO\s+'?(\w+)'?|unset\s+ECHO)\s*$/;
const INCLUDE = /^\s*\\(i|ir|include|include_relative)\s/;
const ROLLBACK = /^(\s*\\set\s+ON_ERROR_ROLLBACK\s+)'?interactive'?\s*$/;

/** Makes a function that rewrites typed lines where psql would treat a pipe differently from a terminal. */
export function typedLineRewriter(): (line: string) => string {
  // On a terminal, "ECHO all" shows only the lines of included files. Here it would show the sentinel.
  let echoesAll = false;
  return (line) => {
    const setting = SET_ECHO.exec(line);
    if (setting) echoesAll = setting[1]?.toLowerCase() === "all";
    if (echoesAll && setting) return "\\set ECHO none";
    if (echoesAll && INCLUDE.test(line)) {
      return `\\set ECHO all ${line} \\set ECHO none`;
    }
    return line.replace(ROLLBACK, "$1on");
  };
}

/** The key of the `\restrict` that is in force after these commands, if any. */
export function restrictionAfter(
  commands: readonly MetaCommand[],
  key: string | undefined,
): string | undefined {
  for (const { name, argument } of commands) {
    if (name === "restrict" && argument) key ??= argument;
    else if (name === "unrestrict" && argument === key) key = undefined;
  }
  return key;
}

/**
 * On a pipe, a `\connect` that fails ends psql. This command has a second psql
 * try it first, and prints that one's complaint and status.
 */
export function trialConnection(program: string, argument: string): string {
  const connect = `\\connect ${argument.replace(/:"(\w+)"/g, '":$1"')}`;
  return `\\echo \`${shellQuote(program)} -Xwq -h :'HOST' -p :'PORT' ` +
    `-U :'USER' -d :'DBNAME' -c ${
      shellQuote(connect)
    } 2>&1 </dev/null || echo status $?\``;
}

/** Whether `ON_ERROR_STOP` is on after these commands. */
export function stopsOnErrorAfter(
  commands: readonly MetaCommand[],
  isOn: boolean,
): boolean {
  for (const { name, argument } of commands) {
    const value = /^ON_ERROR_STOP\b\s*'?(\w*)/.exec(argument)?.[1];
    if (value === undefined || !/^(un)?set$/.test(name)) continue;
    isOn = name === "set" && !/^(of|[fn0])/i.test(value);
  }
  return isOn;
}

/** Whether a file that psql read printed more than the rest of the message after its first error. */
export function wentOnAfterError(output: string): boolean {
  const lines = output.trimEnd().split("\n");
  const error = lines.findIndex((line) => /^psql:.*:\d+: ERROR: /.test(line));
  return error !== -1 &&
    lines.slice(error + 1).some((line) =>
      !/^([A-Z][A-Z ]+:|LINE \d+:|\s+\^$|(PL\/|SQL )\w)/.test(line)
    );
}
