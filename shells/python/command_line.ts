import { basename } from "node:path";

/** A command line that opens Python's REPL at a terminal. */
export interface ReplInvocation {
  /** The program and its options, less those that only a real REPL needs. */
  readonly command: readonly string[];
  /** The script that `-i` runs first, and its arguments. */
  readonly program: readonly string[];
}

const PYTHON = /^(python|pypy)(\d+(\.\d+)?t?)?$/;
/** Letters that take no value, and then perhaps one that does. */
const OPTIONS = /^-([bBdEiIOPqRsSuv]*)([WX].*)?$/;

export function replInvocation(
  words: readonly string[],
): ReplInvocation | undefined {
  if (!PYTHON.test(basename(words[0] ?? ""))) return undefined;
  const command = [words[0]];
  let inspects = false;
  let at = 1;
  for (; words[at]?.startsWith("-"); at++) {
    const match = OPTIONS.exec(words[at]);
    if (match === null) return undefined;
    const [, letters, valued = ""] = match;
    inspects ||= letters.includes("i");
    const kept = letters.replace(/[iu]/g, "") + valued;
    if (kept) command.push(`-${kept}`);
    if (valued.length === 1) command.push(words[++at] ?? "");
  }
  const program = words.slice(at);
  return inspects || program.length === 0 ? { command, program } : undefined;
}
