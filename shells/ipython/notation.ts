import {
  afterPrompt,
  consecutive,
  type Notation,
  promptPattern,
} from "../../src/core/adapter/notation.ts";
import { pythonNotation } from "../python/notation.ts";

export const ipythonNotation: Notation = {
  continuation: promptPattern(String.raw` *\.{3,}:`),
  comment: pythonNotation.comment,
  findQuoted: pythonNotation.findQuoted,
  read(cursor) {
    const { lines, start, prompt, continuation } = cursor;
    const typed = [afterPrompt(lines[start], prompt) ?? ""];
    for (
      let line;
      (line = afterPrompt(lines[start + typed.length], continuation)) !==
        undefined;
    ) {
      typed.push(line);
    }
    // Pages copied from a notebook have no prompts on a cell's later lines.
    const mayGoOnBare = typed.length === 1 && !/^[%!?]|= *[%!]/.test(typed[0]);
    return mayGoOnBare
      ? pythonNotation.read(cursor)
      : consecutive(start, typed);
  },
  isEmpty: pythonNotation.isEmpty,
  isExit: (command) => /^(exit|quit)(\(.*\))?\s*(#.*)?$/.test(command),
  splitScript: (script) => [script],
};
