/** What a step appears to do beyond printing. A guide for a reader, not a guard. */
import { callsOf, commandLines, SHELL } from "../../shells/posix/effects.ts";
import type { ProgramCall } from "../core/model/effects.ts";
import {
  type FindQuoted,
  quotedInAnyCode,
  stripStrings,
} from "../core/model/strings.ts";
import type { Document } from "../core/read/read.ts";
import type { Step } from "../core/read/steps.ts";

export interface Risk {
  readonly kind: string;
  /** The words that carry it, such as `git push` or `rmtree`. */
  readonly name: string;
}

const OPTIONS = " (?:[-+]\\S+ (?:[^-+\\s]\\S* )?){0,9}";
const MANAGERS =
  "apt|apt-get|aptitude|dnf|yum|zypper|apk|brew|port|snap|flatpak|pip[\\d.]*|pipx|uv|uv pip|uv tool|poetry|pipenv|conda|mamba|micromamba|npm|pnpm|yarn|bun|deno|gem|bundle|cargo|go|composer|cpanm?|luarocks|make|helm|rustup|asdf|pyenv|nvm|\\S+ setup\\.py";

/** These upload a release. */
const PUBLISHERS =
  `(?:${MANAGERS}|flit|hatch|pdm|maturin|jsr|lerna|changeset|vsce|gradlew?|dart pub|mix hex)${OPTIONS}(?:publish|unpublish|upload|push|login)|twine${OPTIONS}upload|(?:dotnet )?nuget push|mvn(?: \\S+)* deploy|mkdocs gh-deploy|goreleaser|semantic-release`;

/** For each risk, how a command line that has it begins. */
const PROGRAMS = Object.entries({
  installs:
    `(?:${MANAGERS})${OPTIONS}(?:install|reinstall|i|ci|add|link|get|require|sync|update|upgrade)|npx|uvx|conda(?: env)? create|pacman -S\\w*|(?:dpkg|rpm) -[iU]\\w*`,
  sudo: "sudo|doas|su",
  editor: "(?:vim?|nvim|nano|emacs)(?! --(?:version|help))",
  deletes:
    `rm|rmdir|unlink|shred|git${OPTIONS}(?:clean|rm|reset --hard)|(?:find|rsync) (?:.* )?(--?delete)`,
  network:
    `curl|wget|ssh|scp|sftp|rsync|ftp|telnet|nc|ping|dig|nslookup|https?|gh|aws|gcloud|az|kubectl|git${OPTIONS}(?:clone|fetch|pull|push)|(?:docker|podman)${OPTIONS}(?:pull|push|run|build|login)|${PUBLISHERS}`,
}).map(([kind, source]) =>
  [kind, new RegExp(`^(?:${source})(?= |$)`)] as const
);

/** The same for the functions of other languages. */
const FUNCTIONS = Object.entries({
  deletes:
    /\b(rmtree|os\.remove(?:dirs)?)\(|\.(unlink(?:Sync)?|rmdir|rmSync)\(/,
  network:
    /\b(urlopen|urlretrieve|fetch|create_connection|(?:requests|httpx)\.\w+)\(/,
});

const STARTS_PROGRAM = /subprocess|spawn|exec|system|popen|\b(run|call)\(/i;
/** `!ls` in IPython, `\! ls` in psql and `.shell ls` in sqlite3; IPython's `%pip` too. */
const SHELL_ESCAPE = /^\s*(?:\\?!|\.(?:shell|system) |%(?=pip|conda))(.*)/gm;

function risksOfCalls(calls: readonly ProgramCall[]): Risk[] {
  const lines = calls.flatMap(({ words }) => commandLines(words));
  const download = lines.map((line) => /^(curl|wget) /.exec(line)?.[1]).find(
    Boolean,
  );
  const isPipedToShell = calls.some(({ words, stage }) =>
    stage && words.some((word) => SHELL.test(word))
  );
  return [
    ...download && isPipedToShell ? [{ kind: "installs", name: download }] : [],
    ...PROGRAMS.flatMap(([kind, pattern]) =>
      lines.flatMap((line) => pattern.exec(line)?.findLast(Boolean) ?? []).map((
        name,
      ) => ({ kind, name }))
    ),
  ];
}

/** In code that starts no program, a string such as "http" is only data. */
function risksOfCode(text: string, find: FindQuoted = quotedInAnyCode): Risk[] {
  const { code, strings: all } = stripStrings(text, find);
  const strings = STARTS_PROGRAM.test(code) ? all : [];
  const escapes = [...text.matchAll(SHELL_ESCAPE)].map(([, line]) => line);
  return [
    ...risksOfCalls(
      [strings.join(" "), ...strings, ...escapes].flatMap(callsOf),
    ),
    ...FUNCTIONS.flatMap(([kind, pattern]) => {
      const name = pattern.exec(code)?.findLast(Boolean);
      return name ? [{ kind, name }] : [];
    }),
  ];
}

/** The risks of a text in a shell's language, or in another. */
export function risksIn(
  text: string,
  isShell = false,
  find?: FindQuoted,
): Risk[] {
  return isShell ? risksOfCalls(callsOf(text)) : risksOfCode(text, find);
}

export function risksOf(step: Step): Risk[] {
  if (step.kind === "run") {
    return [
      ...risksOfCalls([{ words: step.command }]),
      ...risksIn(
        step.text,
        step.extension.endsWith("sh"),
        step.owner?.notation.findQuoted,
      ),
    ];
  }
  const calls = step.effects?.calls;
  return calls ? risksOfCalls(calls) : risksIn(
    step.text,
    step.adapter?.isShell || step.text.startsWith("#!/bin/"),
    step.adapter?.notation.findQuoted,
  );
}

/** The risks of all that documents run together: their steps, the conditions of those, and the `setup` of their interpreters. */
export function risksOfGroup(documents: readonly Document[]): Risk[] {
  const run = documents.flatMap(({ steps }) => steps)
    .flatMap((step) => step.skipReason ? [] : [step, ...step.conditions ?? []]);
  const used = new Map(run.map(({ adapter }) => [adapter?.name, adapter]));
  return documents.flatMap(({ settings }) => Object.entries(settings.setup))
    .filter(([name]) => used.has(name))
    .flatMap(([name, text]) => risksIn(text, used.get(name)?.isShell))
    .concat(run.flatMap(risksOf));
}
