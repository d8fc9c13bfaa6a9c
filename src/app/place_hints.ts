/** Tells of a failure that the copy, the empty folder, the temporary home or the lack of a database has caused, and names the option that cures it. */
import { basename, dirname, join, resolve } from "node:path";
import { LOCAL_SERVER } from "../../shells/psql/advice.ts";
import { NO_PUSH } from "../core/os/git.ts";
import { isProject, isTooWide, projectOf } from "../core/os/project_folder.ts";
import { SCRATCH_PREFIX } from "../core/os/scratch.ts";
import {
  entriesOf,
  isInside,
  realPathOf,
  statOf,
} from "../core/os/text_file.ts";
import type { Document } from "../core/read/read.ts";
import type { Plan } from "../core/run/plan.ts";
import { LargeParts } from "../features/copy/large_parts.ts";
import { type CommandResult, isNewFailure } from "../report/results.ts";

/** Where a page ran. */
interface PageSite {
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

function homeHint({ problem }: CommandResult, names: string[]) {
  const missing = problem?.kind === "missing" ? problem.missing : undefined;
  if (missing?.kind === "identity") {
    return "the page has a temporary home, which holds no git identity: set GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_COMMITTER_NAME and GIT_COMMITTER_EMAIL under env, or set home: real";
  }
  const real = names.flatMap((name) => TEMPORARY_HOME.exec(name)?.[1] ?? [])
    .find((name) => statOf(join(Deno.env.get("HOME") ?? "/dev/null", name)));
  if (real) {
    return `~/${real} is in your real home, and the page has a temporary one: make it in a setup, or set home: real`;
  }
  if (missing && TEMPORARY_HOME.test(missing.name)) {
    return "each page has an empty temporary home: make this in a setup, or set home: real";
  }
}

function emptyFolderHint(path: string, start: string, document: Document) {
  const name = path.replace(WORKING_FOLDER, "");
  if (!/\w/.test(name) || name.startsWith("/")) return;
  const isWritten = document.steps.some((step) =>
    step.kind === "file" && join(step.path) === join(name)
  );
  if (isWritten || !exists(join(start, name))) return;
  const cause = document.settings.workdir === "auto"
    ? "a page with a shell setup or a file= block"
    : "under workdir: temp the page";
  const isInProject = isInside(resolve(start, name), projectOf(start, true));
  const cure = isInProject ? "copy" : "here";
  return `${name} is in the real folder, but ${cause} runs in an empty one: set workdir: ${cure}`;
}

/** For a name that the real folder would have, and a copy lacks. */
function copyHint(name: string, start: string, { leftovers }: PageSite) {
  if (name.startsWith("/") && !COPY_ROOT.test(name)) return;
  const path = resolve(start, name.replace(COPY_ROOT, ""));
  if (!statOf(path)) {
    const isLeftover = (each: string) =>
      isInside(path, each) || each.replace(/\.\w+$/, "") === path;
    if (![...leftovers].some(isLeftover)) return;
    return `an earlier page made ${name}, but each page gets a fresh copy of the project: set isolate: folder if they stand in one folder, or else workdir: here`;
  }
  const project = projectOf(start, true);
  if (!isInside(path, project) && !isInside(project, path)) {
    return `${name} is outside the project, and the page runs in a copy of that: set workdir: here`;
  }
  const isInSubfolder = path !== start && isInside(path, start) &&
    (name.includes("/") || statOf(path)?.isDirectory);
  if (isInSubfolder && isTooWide(project) && !isProject(project)) {
    return `the page is in no project, so the folders beside it are not copied: to reach ${name}, set workdir: here`;
  }
}

/** For a command that walks through a large folder with a program that follows no link. */
function largeFolderHint(command: string, start: string) {
  if (!/\b((find|du|tree|tar) |grep -\w*r|ls -\w*R)/.test(command)) return;
  const parts = new LargeParts([projectOf(start, true)], [], command);
  const isLarge = (word: string) => parts.folders.has(resolve(start, word));
  const name = wordsOf(command).find(isLarge);
  return name &&
    `${name} is large, so the copy holds links to what is in it: to walk through it, set workdir: copy`;
}

/** Each hint that may apply, the surest first. */
function* hintsFor(result: CommandResult, site: PageSite) {
  const { document, workdir } = site;
  const { settings } = document;
  const start = realPathOf(settings.cwd ?? dirname(document.path));
  const names = namesIn(result);
  const output = result.actual + (result.stderr ?? "");
  // A page with no psql block gets no server, though its programs may call psql.
  const socket = LOCAL_SERVER.exec(output)?.[0];
  if (socket && !socket.includes(SCRATCH_PREFIX) && !settings.postgres) {
    yield "the page has no PostgreSQL server of its own: to give it one, set postgres: private";
  }
  if (settings.home === "temp") yield homeHint(result, names);
  if (workdir === "temp") {
    for (const name of names) yield emptyFolderHint(name, start, document);
  }
  if (workdir !== "copy") return;
  if (output.includes(NO_PUSH)) {
    yield "the page runs in a copy, which cannot push to the project's remotes: skip the command, or set workdir: here";
  }
  if (RegExp(`Built \\S+ @ file:/.*/${SCRATCH_PREFIX}`).test(output)) {
    yield "the page runs in a copy, where uv installs the project anew: set UV_NO_SYNC to 1 under env, or set workdir: here";
  }
  if (settings.workdir === "auto") {
    if (settings.sandbox && /read-only file system/i.test(output)) {
      yield "in the sandbox, a large folder that git does not track is read-only: to write in one, set workdir: copy";
    }
    yield largeFolderHint(result.command, start);
  }
  for (const name of names) yield copyHint(name, start, site);
}

export function withPlaceHint(result: CommandResult, site: PageSite) {
  for (const hint of isNewFailure(result) ? hintsFor(result, site) : []) {
    if (hint) return { ...result, hint };
  }
  return result;
}
