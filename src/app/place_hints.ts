/** Tells of a failure that the copy, the empty folder, the temporary home or the lack of a database has caused, and names the option that cures it. */
import { basename, dirname, join, resolve } from "node:path";
import { LOCAL_SERVER } from "../../shells/psql/advice.ts";
import { NO_PUSH } from "../core/os/git.ts";
import { isProject, isTooWide, projectOf } from "../core/os/project_folder.ts";
import { SCRATCH_PREFIX } from "../core/os/scratch.ts";
import {
  entriesOf,
  isInside,
  readText,
  realPathOf,
  statOf,
} from "../core/os/text_file.ts";
import type { Document } from "../core/read/read.ts";
import type { Plan } from "../core/run/plan.ts";
import { LargeParts } from "../features/copy/large_parts.ts";
import type { CommandResult } from "../report/results.ts";

/** Where a page ran. */
export interface PageSite {
  readonly document: Document;
  readonly workdir: Plan["workdir"];
  /** The real paths at which earlier pages have made something in their copies. */
  readonly leftovers: ReadonlySet<string>;
}

const MOST_NAMES = 200;
const TEMPORARY_HOME = RegExp(
  `^(?:~|\\$\\{?HOME\\}?|/.*/${SCRATCH_PREFIX}\\w+/home)/(.+)`,
);
const COPY_ROOT = RegExp(`^/.*/${SCRATCH_PREFIX}\\w+/[\\da-f]{8}(?=/)`);
const WORKING_FOLDER = RegExp(`^/.*/${SCRATCH_PREFIX}\\w+/`);

function wordsOf(text: string): string[] {
  return text.match(/[^\s'"`‘’“”:;,=<>|&()[\]]*[^\s'"`‘’“”:;,=<>|&()[\].]/g) ??
    [];
}

/** What a failure may have missed. Of a command that ran well, only what it printed and should not have counts. */
function namesIn(result: CommandResult): string[] {
  const { problem, command, actual, stderr = "", expected, exitCode } = result;
  const shown = new Set(wordsOf(expected));
  const printed = wordsOf(`${actual}\n${stderr}`.slice(-20_000))
    .filter((word) => !shown.has(word));
  if (problem?.kind === "missing") {
    return [
      problem.missing.name,
      ...printed.filter((word) => word.includes("/")),
    ];
  }
  const typed = wordsOf(command);
  const isPath = (word: string) => /[./]/.test(word);
  return [
    ...new Set([
      ...printed.filter((word) => typed.includes(word) || isPath(word)),
      ...typed.filter((word) =>
        exitCode !== 0 ? isPath(word) : /^(~|\$\{?HOME|\.\.\/)/.test(word)
      ),
    ]),
  ].slice(0, MOST_NAMES);
}

/** A module is named without its ending. */
function exists(path: string): boolean {
  return statOf(path) !== undefined ||
    entriesOf(dirname(path)).some(({ name }) =>
      name.replace(/\.\w+$/, "") === basename(path)
    );
}

/** A program's file in the real home, such as `.gitconfig`, if it gives a value that the page shows and the output lacks. */
function settingsBehind(
  { command, expected, actual }: CommandResult,
): string | undefined {
  const printed = new Set(wordsOf(actual));
  const lacking = wordsOf(expected).filter((word) => !printed.has(word));
  const givesOne = (name: string) => {
    const path = join(Deno.env.get("HOME") ?? "/dev/null", name);
    try {
      const values = readText(path).match(/(?<==).*/g) ?? [];
      return wordsOf(values.join(" ")).some((word) => lacking.includes(word));
    } catch {
      return false;
    }
  };
  const [program] = wordsOf(command);
  return [`.${program}rc`, `.${program}config`, `.config/${program}/config`]
    .find(givesOne);
}

function homeHint(
  result: CommandResult,
  names: readonly string[],
): string | undefined {
  const { problem } = result;
  if (problem?.kind === "missing" && problem.missing.kind === "identity") {
    return "the page has a temporary home, which holds no git identity: set GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_COMMITTER_NAME and GIT_COMMITTER_EMAIL under env, or set home: real";
  }
  const inHome = names.flatMap((name) => TEMPORARY_HOME.exec(name)?.[1] ?? []);
  const real = inHome.find((name) =>
    statOf(join(Deno.env.get("HOME") ?? "/dev/null", name))
  );
  if (real) {
    return `~/${real} is in your real home, and the page has a temporary one: make it in a setup, or set home: real`;
  }
  const settings = settingsBehind(result);
  if (settings) {
    return `the page may rely on ~/${settings}, but it has a temporary home: make the setting in a setup, or set home: real`;
  }
  return problem?.kind === "missing" &&
      TEMPORARY_HOME.test(problem.missing.name)
    ? "each page has an empty temporary home: make this in a setup, or set home: real"
    : undefined;
}

function emptyFolderHint(
  names: readonly string[],
  start: string,
  { settings, steps }: Document,
): string | undefined {
  const isWritten = (name: string) =>
    steps.some((step) =>
      step.kind === "file" && join(step.path) === join(name)
    );
  const name = names.map((each) => each.replace(WORKING_FOLDER, ""))
    .find((each) =>
      /\w/.test(each) && !each.startsWith("/") && !isWritten(each) &&
      exists(join(start, each))
    );
  const cause = settings.workdir === "auto"
    ? "a page with a shell setup or a file= block"
    : "under workdir: temp the page";
  const isInProject = name &&
    isInside(resolve(start, name), projectOf(start, true));
  return name &&
    `${name} is in the real folder, but ${cause} runs in an empty one: set workdir: ${
      isInProject ? "copy" : "here"
    }`;
}

/** The large folder, if any, that the command has walked through with a program that follows no link. */
function walkedLargeFolder(command: string, start: string): string | undefined {
  if (!/\b((find|du|tree|tar) |grep -\w*r|ls -\w*R)/.test(command)) return;
  const parts = new LargeParts([], command);
  parts.search(projectOf(start, true));
  return wordsOf(command).find((word) =>
    parts.folders.has(resolve(start, word))
  );
}

function copyHint(
  { command, actual, stderr = "" }: CommandResult,
  names: readonly string[],
  start: string,
  { document: { settings }, leftovers }: PageSite,
): string | undefined {
  const output = actual + stderr;
  if (output.includes(NO_PUSH)) {
    return "the page runs in a copy, which cannot push to the project's remotes: skip the command, or set workdir: here";
  }
  if (RegExp(`Built \\S+ @ file:/.*/${SCRATCH_PREFIX}`).test(output)) {
    return "the page runs in a copy, where uv installs the project anew: set UV_NO_SYNC to 1 under env, or set workdir: here";
  }
  if (
    settings.sandbox && settings.workdir === "auto" &&
    /read-only file system/i.test(output)
  ) {
    return "in the sandbox, a large folder that git does not track is read-only: to write in one, set workdir: copy";
  }
  const large = settings.workdir === "auto" &&
    walkedLargeFolder(command, start);
  if (large) {
    return `${large} is large, so the copy holds links to what is in it: to walk through it, set workdir: copy`;
  }
  const project = projectOf(start, true);
  for (const name of names) {
    if (name.startsWith("/") && !COPY_ROOT.test(name)) continue;
    const path = resolve(start, name.replace(COPY_ROOT, ""));
    const isLeftover = (each: string) =>
      isInside(path, each) || each.replace(/\.\w+$/, "") === path;
    if (!statOf(path) && [...leftovers].some(isLeftover)) {
      return `an earlier page made ${name}, but each page gets a fresh copy of the project: set isolate: folder if they stand in one folder, or else workdir: here`;
    }
    if (!isInside(path, project) && !isInside(project, path) && statOf(path)) {
      return `${name} is outside the project, and the page runs in a copy of that: set workdir: here`;
    }
    if (
      isTooWide(project) && !isProject(project) && path !== start &&
      isInside(path, start) &&
      statOf(name.includes("/") ? path : `${path}/.`)
    ) {
      return `the page is in no project, so the folders beside it are not copied: to reach ${name}, set workdir: here`;
    }
  }
}

/** A page with no psql block gets no server, though its programs may call psql. */
function databaseHint(
  { actual, stderr = "" }: CommandResult,
): string | undefined {
  const socket = LOCAL_SERVER.exec(actual + stderr)?.[0];
  return socket && !socket.includes(SCRATCH_PREFIX)
    ? "the page has no PostgreSQL server of its own: to give it one, set postgres: private"
    : undefined;
}

export function placeHint(
  result: CommandResult,
  site: PageSite,
): string | undefined {
  const { document, workdir } = site;
  const { cwd = dirname(document.path), home, postgres } = document.settings;
  const [names, start] = [namesIn(result), realPathOf(cwd)];
  return (postgres ? undefined : databaseHint(result)) ??
    (home === "temp" ? homeHint(result, names) : undefined) ??
    (workdir === "temp"
      ? emptyFolderHint(names, start, document)
      : workdir === "copy"
      ? copyHint(result, names, start, site)
      : undefined);
}
