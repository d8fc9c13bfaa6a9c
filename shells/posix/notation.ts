import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { shellQuote } from "../../src/core/os/quote.ts";
import { scanScript, shellSyntax } from "./grammar.ts";
import {
  endsHereDocument,
  type HereDocument,
  type ShellDialect,
} from "./lexer.ts";

/** zsh's secondary prompt names what is open: `for> `, `pipe dquote> `. */
const OPEN_IN_ZSH =
  "for|foreach|while|until|repeat|select|if|then|else|elif|elif-then|case|function|subsh|cursh|array|d?quote|bquote|cmdsubst|math(?:subst)?|braceparam|heredocd?|cond|pipe|errpipe|cmdand|cmdor";

/** Quotes text on one line, for bash and zsh. */
export function dollarQuote(text: string): string {
  const escape = (character: string) =>
    `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `$'${text.replace(/[\\'!\n]/g, escape)}'`;
}

/** The command that runs the text, safe from history expansion. */
export function evalOf(text: string, dialect: ShellDialect): string {
  return `eval ${dialect === "sh" ? shellQuote(text) : dollarQuote(text)}`;
}

export const EXIT = /(^|[;&|{]\s*)(exit|logout)(\s+[^\s;]+)?[\s;}]*(#.*)?$/;

function isEmpty(command: string): boolean {
  return !/^[ \t]*[^\s#]/m.test(command);
}

/** A body whose last line has no prompt was not pasted from a terminal, so a `> ` in it is text. */
function hasPrompts(
  document: HereDocument,
  cursor: Cursor,
  from: number,
): boolean {
  for (let at = from; at < cursor.lines.length; at++) {
    const line = cursor.lines[at];
    if (endsHereDocument(line, document)) return false;
    const typed = afterPrompt(line, cursor.continuation);
    if (typed !== undefined && endsHereDocument(typed, document)) break;
  }
  return true;
}

function readCommand(cursor: Cursor, dialect: ShellDialect): TypedCommand {
  const { lines, start, prompt, continuation } = cursor;
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  let current: HereDocument | undefined;
  let isPrompted = true;
  shellSyntax(typed[0], dialect, (document) => {
    const at = start + typed.length;
    if (at === lines.length) return undefined;
    if (!document && afterPrompt(lines[at], prompt) !== undefined) {
      return undefined;
    }
    if (document !== current) {
      current = document;
      isPrompted = !document || hasPrompts(document, cursor, at);
    }
    const rest = isPrompted ? afterPrompt(lines[at], continuation) : undefined;
    typed.push(rest ?? lines[at]);
    return rest ?? lines[at];
  });
  return consecutive(start, typed);
}

/** As under `set -e`, a false test before && is no failure. */
export function withTestAsCondition(command: string): string {
  const match =
    /^\s*(\[\[ .*? \]\]|\[ .*? \]|(?:test|!) [^&|;'"]*(?:"[^"]*"[^&|;'"]*)*)\s*&&([^;]*)$/
      .exec(command);
  return match && !match[2].includes("||")
    ? `if ${match[1]}; then ${match[2]}\nfi`
    : command;
}

function splitScript(script: string, dialect: ShellDialect): string[] {
  const lines = script.split("\n");
  return scanScript(lines, dialect, true).statements.map(({ from, to }) => {
    const command = lines.slice(from, to).join("\n");
    // An open command is sent as it is, so that its refusal says what is open.
    return shellSyntax(command, dialect).kind === "open"
      ? command
      : evalOf(withTestAsCondition(command), dialect);
  });
}

export function shellNotation(dialect: ShellDialect): Notation {
  return {
    continuation: promptPattern(
      dialect === "zsh" ? `(?:(?:${OPEN_IN_ZSH}) ?)*>` : ">",
    ),
    comment: /^#+( |$)/,
    read: (cursor) => readCommand(cursor, dialect),
    isEmpty,
    isExit: (command) => EXIT.test(command),
    splitScript: (script) => splitScript(script, dialect),
  };
}
