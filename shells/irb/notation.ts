import {
  afterPrompt,
  type Notation,
  promptPattern,
} from "../../src/core/adapter/notation.ts";
import { readWhileOpen } from "../repl/notation.ts";
import { LINK, RubyScanner } from "./scanner.ts";

export const irbNotation: Notation = {
  continuation: promptPattern(String.raw`[?"'\`/\]]>|\*`),
  comment: /^#( (?!=>)|$)/,
  read(cursor) {
    const scanner = new RubyScanner();
    return readWhileOpen(
      cursor,
      (line) => scanner.feed(line).isOpen,
      (line) =>
        LINK.test(afterPrompt(line, cursor.prompt) ?? "") ||
        /^\s+&?\.[a-z]/.test(line),
    );
  },
  isEmpty: (command) =>
    command.split("\n").every((line) => /^\s*(#|$)/.test(line)),
  isExit: (command) =>
    /^\s*(exit!?|quit|irb_exit)(\s*\(?\d*\)?)?\s*(#.*)?$/.test(command),
};
