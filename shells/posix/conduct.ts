import type { Conduct, FolderChange } from "../../src/adapter/adapter.ts";
import { shellQuote } from "../../src/os/quote.ts";
import { type Call, callsIn } from "./grammar.ts";
import type { Dialect } from "./lexer.ts";
import { toleranceAfter } from "./tolerance.ts";

const FOLDER_ERROR = /^(\S+: )?((line )?\d+: )?(cd|pushd|popd):/m;
const LITERAL = /^(?![-+~])(?:[^\\$`'"*?[{(]|'[^']*'|"[^\\$`"]*")+$/;

const ASSIGNMENTS = /^\s*(?:\w+=(?:[^\s'"]|'[^']*'|"[^"]*")*\s+)*/;

const OPTIONS = "(?: -(?!\\w*c\\b)\\S+)*";
const OPENS_SHELL = new RegExp(
  "^(?:(?:sudo|doas|env)(?: -\\S+| \\w+=\\S*| (?<=-u )\\S+)* )?(?:\\S*/)?(?:" +
    [
      `(?:(?:ba|z|da|a|k|mk|fi|t?c)?sh|"?\\$SHELL"?|script|screen|tmux)${OPTIONS}$`,
      "(?:su|newgrp|chroot|unshare|nix-shell)\\b(?!.* (?:-c|--run|--command) )",
      "(?:sudo|doas)(?: \\S+)* -\\w*[is]\\w*(?: -?u? ?\\S+)?$",
      "ssh(?: -[bcDEFiJLlopRS] \\S+| -\\S+)* \\S+(?: -p \\d+)?$",
      "(?:docker|podman|kubectl|lxc) .*(?: -\\w*(?:it|ti)\\b|\\b(?:ba|z|a)?sh$)",
      "(?:poetry|pipenv|hatch|pixi|devbox|nix|guix|vagrant|multipass) (?:shell|develop|ssh)\\b",
    ].join("|") + ")",
);

const MAY_OPEN_SHELL =
  /sh\b|\b(su|sudo|doas|SHELL|script|screen|tmux|newgrp|chroot|unshare|shell|develop|docker|podman|kubectl|lxc)\b/;
const MAY_BE_JOB = /^([\w./][\w./+-]*)(?=[\s&])[^&]*&/;
const CLOSES_SHELL = /(^|;)\s*(?:exit|logout)( +\d+)?[\s;]*(?:#.*)?$/;

/** These carry `$?` and `$_` across a command; the && keeps a shell under `set -e` alive. */
const SAVE = '\\: "${__rehearse_s:=$?}" "${__rehearse_u:=${_-}}"';
const RESTORE =
  '__rehearse_back() { unset -f __rehearse_back; unset __rehearse_s __rehearse_u; return "$1"; }; ' +
  '__rehearse_back "$__rehearse_s" "$__rehearse_u" && \\: "${_-}"';

function goTo(folder: string): string {
  return `\\cd -- ${shellQuote(folder)}`;
}

/** The text that a word stands for, unless the shell would expand it. */
function literal(word: string): string | undefined {
  return LITERAL.test(word) ? word.replace(/(['"])(.*?)\1/gs, "$2") : undefined;
}

function folderChangeOf(call: Call): FolderChange[] {
  const [name, ...rest] = call.words.slice(
    /^(builtin|command)$/.test(call.words[0]) ? 1 : 0,
  ).filter((word) => word !== "--");
  if (call.isApart || !/^\\?(cd|pushd|popd)$/.test(name)) return [];
  const target = rest.length === 1 ? literal(rest[0]) : undefined;
  return [{ ...call, target }];
}

export function shellConduct(dialect: Dialect, hasErrorTrap: boolean): Conduct {
  return {
    folderChanges: (command) =>
      /cd|pushd|popd/.test(command)
        ? callsIn(command, dialect).flatMap(folderChangeOf)
        : [],
    hasFolderError: (output) => FOLDER_ERROR.test(output),
    goTo,
    toleranceAfter,
    shell: {
      aside: (script, file) =>
        `${SAVE}; ( ${script} ) >|${
          shellQuote(file)
        } 2>/dev/null || \:; ${RESTORE}`,
      plainCall(command) {
        const [call, ...others] = callsIn(command, dialect).filter((
          { isApart, isJob },
        ) => !isApart || isJob);
        const assignments = ASSIGNMENTS.exec(command)?.[0] ?? "";
        const isPlain = call && others.length === 0 && !call.isRedirected &&
          !call.isJob && !call.isOptional &&
          command.startsWith(call.words[0], assignments.length);
        if (!isPlain) return undefined;
        const words = call.words.map((word) => literal(word) ?? word);
        return { assignments, typed: call.words.join(" "), words };
      },
      jobProgram(command) {
        const name = MAY_BE_JOB.exec(command)?.[1];
        const calls = name ? callsIn(command, dialect) : [];
        const isLone = calls.length === 1 && calls[0].isJob &&
          calls[0].words[0] === name;
        return isLone ? name : undefined;
      },
      leavingNested: (command, folder) =>
        CLOSES_SHELL.test(command)
          ? command.replace(
            CLOSES_SHELL,
            (_, before, status = " 0") =>
              `${before} ${goTo(folder)}; (exit${status})`,
          )
          : undefined,
      opensNested: (command) =>
        MAY_OPEN_SHELL.test(command) &&
        callsIn(command, dialect).some(({ words, isApart, isRedirected }) =>
          !isApart && !isRedirected && OPENS_SHELL.test(words.join(" "))
        ),
      onFailure: (script) =>
        hasErrorTrap ? `trap ${shellQuote(script)} ERR` : undefined,
    },
  };
}
