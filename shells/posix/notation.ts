import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { shellSyntax } from "./grammar.ts";
import {
  endsHereDocument,
  type HereDocument,
  type ShellDialect,
} from "./lexer.ts";

export interface ShellNotationOptions {
  readonly dialect: ShellDialect;
  /** A regular expression for the secondary prompt. */
  readonly continuation: string;
  /** Writes text as one word, safe from history expansion. */
  readonly quote: (text: string) => string;
}

/** Quotes text on one line, for bash and zsh. */
export function dollarQuote(text: string): string {
  const escape = (character: string) =>
    `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `$'${text.replace(/[\\'!\n]/g, escape)}'`;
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

function splitScript(script: string, options: ShellNotationOptions): string[] {
  const lines = script.split("\n");
  const commands: string[] = [];

  for (let start = 0; start < lines.length;) {
    const typed = [lines[start++]];
    const { kind } = shellSyntax(typed[0], options.dialect, () => {
      if (start < lines.length) typed.push(lines[start]);
      return lines[start++];
    });
    const command = typed.join("\n");
    if (kind === "open") return [...commands, command];
    if (isEmpty(typed[0])) continue;
    commands.push(`eval ${options.quote(withTestAsCondition(command))}`);
  }
  return commands;
}

export function shellNotation(options: ShellNotationOptions): Notation {
  return {
    continuation: promptPattern(options.continuation),
    comment: /^#+( |$)/,
    read: (cursor) => readCommand(cursor, options.dialect),
    isEmpty,
    isExit: (command) => EXIT.test(command),
    splitScript: (script) => splitScript(script, options),
  };
}
