import type { Semantics } from "../../src/core/adapter/adapter.ts";
import { shellQuote } from "../../src/core/os/quote.ts";
import type { Protocol } from "../../src/core/session/driver.ts";
import { effectsReader, literal } from "./effects.ts";
import { callsIn, scanScript } from "./grammar.ts";
import type { ShellDialect } from "./lexer.ts";
import { shellNotation } from "./notation.ts";
import { shellTolerance, toleranceAfter } from "./tolerance.ts";

/** zsh names the function or the file in place of itself. */
const FOLDER_ERROR = /^(\S+: ?){0,3}((line )?\d+: )?(cd|pushd|popd):/m;
const ASSIGNMENTS = /^\s*(?:\w+=(?:[^\s'"]|'[^']*'|"[^"]*")*\s+)*/;

const CLOSES_SHELL = /(^|;|&&)\s*(?:exit|logout)( +\d+)?[\s;]*(?:#.*)?$/;

/** These carry `$?` and `$_` across a command; the && keeps a shell under `set -e` alive. */
const SAVE = '\\: "${__rehearse_s:=$?}" "${__rehearse_u:=${_-}}"';
const RESTORE =
  '__rehearse_back() { unset -f __rehearse_back; unset __rehearse_s __rehearse_u; return "$1"; }; ' +
  '__rehearse_back "$__rehearse_s" "$__rehearse_u" && \\: "${_-}"';

function goTo(folder: string): string {
  return `\\cd -- ${shellQuote(folder)}`;
}

function shellSemantics(dialect: ShellDialect): Semantics {
  return {
    effectsReader: () => effectsReader(dialect),
    hasFolderError: (output) => FOLDER_ERROR.test(output),
    goTo,
    toleranceAfter,
    shell: {
      query: (script, file) =>
        `${SAVE}; ( ${script} ) >|${
          shellQuote(file)
        } 2>/dev/null || \:; ${RESTORE}`,
      plainCall(command) {
        const [call, ...others] = callsIn(command, dialect).filter((
          { isApart, isJob },
        ) => !isApart || isJob);
        const assignments = ASSIGNMENTS.exec(command)?.[0] ?? "";
        const isPlain = call && others.length === 0 &&
          call.redirections.length === 0 && !call.body &&
          !call.isJob && !call.isOptional &&
          command.startsWith(call.words[0], assignments.length);
        if (!isPlain) return undefined;
        const words = call.words.map((word) => literal(word) ?? word);
        return { assignments, typed: call.words.join(" "), words };
      },
      leavingNested: (command, folder) =>
        command.replace(
          CLOSES_SHELL,
          (_, before, status = " 0") =>
            `${before} ${goTo(folder)}; (exit${status})`,
        ),
      onFailure: (script) =>
        dialect === "sh" ? undefined : `trap ${shellQuote(script)} ERR`,
    },
  };
}

/** The fields that the adapters of all three shells fill alike. */
export function posixShell(dialect: ShellDialect) {
  return {
    status: "$?",
    notation: shellNotation(dialect),
    paste: {
      commentMark: "#",
      scan: (lines: readonly string[]) => scanScript(lines, dialect),
    },
    withPasting: async (protocol: Protocol) =>
      (await import("./pasted_block.ts")).withPastedBlocks(protocol, dialect),
    tolerance: shellTolerance,
    semantics: shellSemantics(dialect),
  };
}
