import {
  type Effects,
  type FolderChange,
  type ProgramCall,
  UNKNOWN_EFFECTS,
} from "../../src/core/model/effects.ts";
import { type Call, callsIn, parseCommands } from "./grammar.ts";
import type { ShellDialect } from "./lexer.ts";
import { shellOpenedBy } from "./opened_shell.ts";
import { programName, unwrapped, wrappedCommand } from "./wrappers.ts";

export const SHELL = /^(ba|z|da|k)?sh$/;
const LITERAL = /^(?![-+~])(?:[^\\$`'"*?[{(]|'[^']*'|"[^\\$`"]*")+$/;
const PROGRAM_NAME = /^[\w./][\w./+-]*$/;
const CHANGES_FOLDER = /^\\?(cd|pushd|popd)$/;
const CLOSES_SHELL = /^(exit|logout)( \d*)?$/;
const RUNS_OTHER_CODE = /^(source|\.|eval)$/;

/** As in `cd <your-project>`, which is no valid command, and still says what the reader is to do. */
const PLACEHOLDER = /<[\w][\w ./-]*>/g;

/** Command lines that change no file, unless they are redirected. */
const ONLY_READS = new RegExp(
  "^(?:" + [
    "echo|printf|cat|ls|pwd|cd|pushd|popd|export|true|false|test|\\[|:|sleep|exit|logout",
    "date|whoami|id|hostname|uname|uptime|env$|printenv|which|type|command -[vV]|man|less|more|ps|top|df|du|free",
    "head|tail|wc|[ef]?grep|rg|diff|cmp|cut|tr|seq|jq|stat|file|tree|ping|dig|nslookup|open|xdg-open",
    "(?:curl|https?|sort)(?!.* (?:-\\w*[oOd]|--(?:output|remote-name|download))\\b)",
    "git (?:status|log|diff|show|blame|push|ls-\\w+)",
    "\\S+ (?:--help|--version)$",
  ].join("|") + ")(?: |$)",
);

/** The text that a word stands for, unless the shell would expand it. */
export function literal(word: string): string | undefined {
  return LITERAL.test(word) ? word.replace(/(['"])(.*?)\1/gs, "$2") : undefined;
}

function redirectsTo({ redirections }: Call): string[] {
  return redirections.flatMap(({ operator, target }) =>
    operator.includes(">") && !/^(\d|-|\/dev\/\w+)$/.test(target) ? target : []
  );
}

/** False only for a shell's command that surely writes and deletes nothing. */
export function mayWrite(
  { calls, redirectsTo }: Effects = UNKNOWN_EFFECTS,
): boolean {
  return !calls || redirectsTo?.length !== 0 ||
    calls.some(({ words }) =>
      words.length > 0 && !ONLY_READS.test(unwrapped(words).join(" "))
    );
}

const QUOTE = /['"]/;

function unquoted(words: readonly string[]): readonly string[] {
  return QUOTE.test(words.join())
    ? words.map((word) => QUOTE.test(word) ? literal(word) ?? word : word)
    : words;
}

function opensShell({ words, redirections }: Call): Effects["opensShell"] {
  if (redirections.some(({ operator }) => operator.includes("<"))) return;
  return shellOpenedBy(unquoted(words));
}

function programCalls(calls: readonly Call[]): ProgramCall[] {
  if (calls.some(({ body }) => body)) {
    return programCalls(calls.flatMap((call) => call.body ?? call));
  }
  return calls.map(({ words, stage, hasFallback }) => ({
    words: unquoted(words),
    stage,
    hasFallback,
  }));
}

/** For a language that only resembles a POSIX shell: the programs that it names, and no more. */
export function shellLikeEffects(command: string): Effects {
  const { calls, readsStatus } = parseCommands(command, "bash");
  return { ...UNKNOWN_EFFECTS, calls: programCalls(calls), readsStatus };
}

export function callsOf(script: string): readonly ProgramCall[] {
  return shellLikeEffects(script).calls ?? [];
}

/** A call's command line, and those that it starts in turn, as `python -m pip` starts `pip`. */
export function commandLines(words: readonly string[]): string[] {
  const [name, rest] = [programName(words[0]), words.slice(1)];
  const after = (word: RegExp) =>
    rest.slice(rest.findIndex((each) => word.test(each)) + 1 || Infinity);
  const script = name === "eval"
    ? rest.join(" ")
    : SHELL.test(name) || name === "su"
    ? after(/^-\w*c$/)[0]
    : undefined;
  const started = wrappedCommand(words) ??
    after(
      name.startsWith("python") ? /^-m$/ : name === "find" ? /^-exec/ : /^run$/,
    );
  return [
    [name, ...rest].join(" "),
    ...started.length > 0 && name !== "echo" ? commandLines(started) : [],
    ...callsOf(script ?? "").flatMap(({ words }) => commandLines(words)),
  ];
}

/** Reads one shell's commands in order. */
export function effectsReader(
  dialect: ShellDialect,
): (command: string) => Effects {
  /** The changes of folder in each function and alias. */
  const defined = new Map<string, FolderChange[]>();
  let hasRunOtherCode = false;

  function define({ words, body }: Call): void {
    if (body) return void defined.set(words[0], folderChangesIn(body));
    if (words[0] !== "alias") return;
    for (const word of words.slice(1)) {
      const [, alias, text] = /^(.+?)=(.*)/s.exec(literal(word) ?? "") ?? [];
      if (alias) defined.set(alias, folderChangesIn(callsIn(text, dialect)));
    }
  }

  function folderChangesIn(calls: readonly Call[]): FolderChange[] {
    const all: FolderChange[] = [];
    let mayHaveReturned = false;
    for (const call of calls) {
      if (call.isApart) continue;
      define(call);
      if (call.body) continue;
      const words = call.words.filter((word, at) =>
        word !== "--" && (at > 0 || (word !== "builtin" && word !== "command"))
      );
      const name = words[0];
      hasRunOtherCode ||= RUNS_OTHER_CODE.test(name);
      mayHaveReturned ||= name === "return";
      const changes: FolderChange[] | undefined = CHANGES_FOLDER.test(name)
        ? [{ target: words.length === 2 ? literal(words[1]) : undefined }]
        : defined.get(name);
      changes?.forEach(({ target, isOptional, isOvertaken, isInLoop }) =>
        all.push({
          target,
          isOptional: isOptional || call.isOptional || mayHaveReturned,
          isOvertaken: isOvertaken || call.isOvertaken,
          isInLoop: isInLoop || call.isInLoop,
        })
      );
    }
    return all;
  }

  return (command) => {
    const parsed = parseCommands(command, dialect);
    const hasPlaceholder = parsed.calls.length === 0 &&
      command.search(PLACEHOLDER) !== -1;
    const { calls, readsStatus } = hasPlaceholder
      ? parseCommands(command.replace(PLACEHOLDER, "$$1"), dialect)
      : parsed;
    const name = calls.length === 1 && calls[0].isJob && calls[0].words[0];
    const own = calls.filter(({ isApart, body }) => !isApart && !body);
    const last = own.at(-1);
    return {
      calls: programCalls(calls),
      hasPlaceholder,
      readsStatus,
      job: name && PROGRAM_NAME.test(name) && command.startsWith(name)
        ? name
        : undefined,
      folderChanges: folderChangesIn(calls),
      opaqueCalls: hasRunOtherCode
        ? own.flatMap(({ words: [name] }) => name ?? [])
        : undefined,
      redirectsTo: command.includes(">") ? calls.flatMap(redirectsTo) : [],
      opensShell: own.map(opensShell).find(Boolean),
      closesShell: last !== undefined && !last.isOptional &&
        CLOSES_SHELL.test(last.words.join(" ")),
    };
  };
}
