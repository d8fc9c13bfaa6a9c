import { basename } from "node:path";
import type { ReplCommand } from "../../src/core/adapter/adapter.ts";

interface CommandLine {
  readonly program: RegExp;
  /** Options whose value is the next word. */
  readonly withValue: RegExp;
  /** Options after which there is no prompt that the driver could serve. */
  readonly noPrompt: RegExp;
  /** The option that makes the program prompt after a script. */
  readonly afterScript?: string;
  /** Options with which it runs a script before its first prompt. */
  readonly withScript: RegExp;
  readonly banner: RegExp;
}

/** A program opens its REPL if it is given nothing but options. */
export function handOverOf(line: CommandLine): ReplCommand {
  return {
    banner: line.banner,
    runsScript: (words) => words.some((word) => line.withScript.test(word)),
    opens([program, ...words]) {
      if (!line.program.test(basename(program))) return false;
      for (let at = 0; at < words.length; at++) {
        if (line.noPrompt.test(words[at].split("=")[0])) return false;
        if (!/^-./.test(words[at])) {
          return words.slice(0, at).some((word) => word === line.afterScript);
        }
        if (line.withValue.test(words[at])) at++;
      }
      return true;
    },
  };
}
