import { shellQuote } from "../../src/core/os/quote.ts";
import type { MetaCommand } from "./scanner.ts";

/** Commands that ask the user, or that would forbid or echo the sentinel. */
const NEEDS_TERMINAL = /^(prompt|password|restrict|set ECHO +'?all)\b/i;
const ROLLBACK = /^(\s*\\set\s+ON_ERROR_ROLLBACK\s+)'?interactive'?\s*$/;

/** The first of these commands that cannot work on a pipe. */
export function terminalFeatureIn(commands: readonly MetaCommand[]) {
  const found = commands
    .map(({ name, argument }) => NEEDS_TERMINAL.exec(`${name} ${argument}`))
    .find(Boolean);
  return found ? `\\${found[0].replace("'", "")}` : undefined;
}

/** Rewrites a setting that psql would not act on, since a pipe is not interactive. */
export function asOnTerminal(line: string): string {
  return line.replace(ROLLBACK, "$1on");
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
