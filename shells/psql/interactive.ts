/** Makes psql on a pipe do what it would on a terminal, or says why it cannot. */
import { shellQuote } from "../../src/core/os/quote.ts";
import type { SqlScanner } from "../sql/scanner.ts";

/** Commands that ask the user, or that would forbid or echo the sentinel. */
const NEEDS_TERMINAL =
  /^help\b|^\\(prompt|password|restrict|set +ECHO +'?all)\b/i;
const ROLLBACK = /^(\s*\\set\s+ON_ERROR_ROLLBACK\s+)'?interactive'?\s*$/;
const SETS_STOP = /^\\(un)?set\s+ON_ERROR_STOP\b/;
const UNSETS_STOP = /^\\unset|STOP\s+'?(of|[fn0])/i;
/** A file's first error, and then a line that is no part of its message. */
const ERROR_AND_MORE =
  /^psql:.*:\d+: ERROR: [^]*?\n(?![A-Z][A-Z ]+:|LINE \d+:|\s+\^$|(PL\/|SQL )\w)/m;
const BUFFER_CLEARED = "Query buffer reset (cleared).\n";

/** The first of its commands that cannot work on a pipe. */
export function terminalFeatureIn({ commands }: SqlScanner) {
  return commands.map(({ text }) => NEEDS_TERMINAL.exec(text)).find(Boolean)
    ?.[0].replace("'", "");
}

/** `\copy` takes the rest of its line, so it is written as the statement that it would send. */
function asStatement(command: string): string {
  return command.replace(/^\\copy/, "COPY").replace(/\bpstdin\b/i, "stdin")
    .replace(/[\s;]*$/, ";");
}

/**
 * The text to send. On a pipe, psql does not tell whether a COPY has started. So a dollar quote
 * follows it on its line, which psql reaches only after the COPY: data that the COPY has not read
 * falls into the quote, and `\r` discards it, so that it never runs as SQL.
 */
export function forPipe(
  { lines, commands, copies }: SqlScanner,
  marker: string,
): string {
  const typed = [...lines];
  for (const { line, text } of commands) {
    // With psql's own input, a shell command would eat the sentinel.
    const safe = text.replace(/^\\!(?!\S)/, "$& exec </dev/null;");
    typed[line] = typed[line].replace(text, () => safe).replace(
      ROLLBACK,
      "$1on",
    );
  }
  const quote = `$_${marker}$`;
  for (const { line, from, to, lastLine } of copies) {
    const text = lines[line];
    typed[line] = `${text.slice(0, from)}${
      asStatement(text.slice(from, to))
    } ${quote}`;
    typed[lastLine] += `\n${quote}\n\\r\n${text.slice(to)}`;
  }
  return typed.join("\n");
}

/** The output, less what psql says each time that `forPipe` has it discard a quote. */
export function withoutDiscards(output: string, { copies }: SqlScanner) {
  return copies.reduce((text) => text.replace(BUFFER_CLEARED, ""), output);
}

/**
 * On a pipe, a `\connect` that fails ends psql. This command has a second psql
 * try it first, and prints that one's complaint and status.
 */
export function trialConnection(program: string, argument: string): string {
  const connect = shellQuote(
    `\\connect ${argument.replace(/:"(\w+)"/g, '":$1"')}`,
  );
  return `\\echo \`${shellQuote(program)} -Xwq -h :'HOST' -p :'PORT' ` +
    `-U :'USER' -d :'DBNAME' -c ${connect} 2>&1 </dev/null || echo status $?\``;
}

/** Whether its commands leave `ON_ERROR_STOP` on or off, if they set it. */
export function stopsOnErrorAfter({ commands }: SqlScanner) {
  const last = commands.findLast(({ text }) => SETS_STOP.test(text));
  return last && !UNSETS_STOP.test(last.text);
}

/** Whether a file that psql read printed more than the rest of the message after its first error. */
export function wentOnAfterError(output: string): boolean {
  return ERROR_AND_MORE.test(output.trimEnd());
}
