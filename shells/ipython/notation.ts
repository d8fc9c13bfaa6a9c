import {
  type Notation,
  promptPattern,
} from "../../src/core/adapter/notation.ts";
import { pythonNotation } from "../python/notation.ts";
import { readContinued } from "../repl/notation.ts";

export const ipythonNotation: Notation = {
  continuation: promptPattern(String.raw` *\.{3,}:`),
  comment: pythonNotation.comment,
  findQuoted: pythonNotation.findQuoted,
  read(cursor) {
    const typed = readContinued(cursor);
    // Pages copied from a notebook have no prompts on a cell's later lines.
    const mayGoOnBare = !/\n|^[%!?]|= *[%!]/.test(typed.source);
    return mayGoOnBare ? pythonNotation.read(cursor) : typed;
  },
  isEmpty: pythonNotation.isEmpty,
  isExit: (command) => /^(exit|quit)(\(.*\))?\s*(#.*)?$/.test(command),
};
