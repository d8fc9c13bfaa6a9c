/** Proposals for a command that lacks a file. */
import { isAbsolute, join, normalize } from "node:path";
import { foldersAbove } from "../../../core/adapter/advice.ts";
import { escapeRegExp } from "../../../core/match/kinds.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import { forCommand, isUnlikePage, type Offer } from "../offer.ts";
import {
  callsOf,
  type Failure,
  failuresOf,
  isFree,
  likeness,
  missing,
  type Page,
  type Sample,
  sampleOf,
  showsOutput,
} from "../page.ts";

/** The tags of tools' own languages, with the file that each tool reads unasked. */
const DEFAULT_FILES: Readonly<Record<string, string>> = {
  make: "Makefile",
  makefile: "Makefile",
  docker: "Dockerfile",
  dockerfile: "Dockerfile",
  cmake: "CMakeLists.txt",
  meson: "meson.build",
  ninja: "build.ninja",
};

/** So many blocks in a tool's language are examples, and not parts of the project's own file. */
const SEVERAL_EXAMPLES = 5;

function isInside(path: string): boolean {
  return !isAbsolute(path) && !/^(\.\.?|~)(\/|$)/.test(normalize(path));
}

/** The files that a failed command names, or says that it lacks. */
function filesNamedBy(failure: Failure): string[] {
  const words = callsOf(failure.step).flatMap(({ words }) => words);
  const module = missing(failure, "module")?.split(".")[0];
  const names = [
    missing(failure, "file"),
    ...module ? [module, `${module}.py`] : [],
    ...words.map((word) => word.replace(/^--?[\w-]+=/, "")).filter((word) =>
      /^[\w.][\w./-]*[./]\w+$/.test(word)
    ),
  ];
  return [...new Set(names.flatMap((name) => name ? normalize(name) : []))]
    .filter(isInside);
}

/** Writes a block to a file, in the shell's folder if the page changes that. */
function fileDirective({ document }: Page): (file: string) => BlockRule {
  const moves = document.steps.some(({ effects }) =>
    effects?.folderChanges.length
  );
  return (file) => ({ file, ...moves && { "file-base": "shell" } });
}

/** A block that quotes a file of the project must not take its place, or the page would be compared with itself. */
function isInProject({ project, start }: Page, name: string): boolean {
  return project.kindOf(join(start, name)) !== undefined;
}

/** A block whose title, or the sentence before it, names the file; and then a later version of it. */
export function* namedBlock(page: Page): Generator<Offer> {
  const asFile = fileDirective(page);
  const free = [...page.samples.values()].filter(isFree);
  for (const failure of failuresOf(page)) {
    for (const name of filesNamedBy(failure)) {
      if (isInProject(page, name)) continue;
      const source = escapeRegExp(name);
      const pattern = new RegExp(`(?<![\\w./-])(\\./)?${source}(?![\\w/-])`);
      const earlier = free.filter(({ block }) =>
        block.line < failure.step.scope.block
      );
      const named = earlier.findLast(({ block, paragraph, text }) =>
        [block.info, paragraph].some((each) =>
          each?.includes(name) && pattern.test(each)
        ) && !pattern.test(text)
      );
      if (!named) continue;
      const offer = (sample: Sample, sign?: BlockRule) => ({
        why: "a file that the page shows",
        targets: [failure.step],
        misleads: isUnlikePage,
        selections: [{ sample, directive: asFile(name), sign }],
      });
      const isTitle = pattern.test(named.block.info ?? "");
      yield offer(named, isTitle ? { info: source } : { after: source });
      const latest = earlier.findLast(({ block }) =>
        block.language === named.block.language
      );
      if (
        latest && latest !== named && !pattern.test(latest.text) &&
        !missing(failure, "file")
      ) {
        yield offer(latest);
      }
    }
  }
}

/** The file is in the project, but not where the page starts. A page has one folder, so the one that serves most comes first. */
export function* otherFolder(page: Page): Generator<Offer> {
  const { project, path, start } = page;
  const above = foldersAbove(path).reverse();
  const folders = [
    ...above,
    ...[start, "."].flatMap((folder) =>
      project.foldersIn(folder).map((name) => join(folder, name))
    ),
  ];
  const needs = failuresOf(page).flatMap((failure) => {
    const cwd = filesNamedBy(failure)
      .filter((name) => !project.kindOf(join(start, name)))
      .map((name) => folders.find((each) => project.kindOf(join(each, name))))
      .find(Boolean);
    return cwd ? { cwd, step: failure.step } : [];
  });
  const byFolder = [...Map.groupBy(needs, ({ cwd }) => cwd)]
    .sort(([, a], [, b]) => b.length - a.length);
  for (const [cwd, served] of byFolder) {
    const where = cwd === "." ? "the project's top" : cwd;
    const why = `the page names files from ${where}`;
    yield { why, targets: served.map(({ step }) => step), options: { cwd } };
  }
}

/** The file that a `cat` shows, if it exists nowhere else. */
function fileShownBy(failure: Failure): string | undefined {
  const { step } = failure;
  const [program, file, more] = callsOf(step).flatMap(({ words }) => words);
  const isShown = program === "cat" && file && !more && isInside(file) &&
    showsOutput(step) && missing(failure, "file");
  return isShown ? file : undefined;
}

/** The page's only copy of a file is what `cat` prints. */
export function* shownCat(page: Page): Generator<Offer> {
  const failures = failuresOf(page);
  for (const failure of failures) {
    const { step } = failure;
    const file = fileShownBy(failure);
    if (!file) continue;
    const isUnmade = failures.some((other) =>
      other.line < step.line && other.exitCode !== 0 &&
      other.step.effects?.mayWrite &&
      !missing(other, "file") &&
      (other.step.scope.block === step.scope.block ||
        filesNamedBy(other).includes(normalize(file)))
    );
    // A command that failed may have been meant to write it.
    if (isUnmade) continue;
    // The cat itself then proves nothing.
    const later = failures.filter(({ line }) => line > step.line);
    const readers = later.filter((other) =>
      filesNamedBy(other).includes(normalize(file)) ||
      other.step.scope.block === step.scope.block
    );
    const [offer] = forCommand(page, step, "a file that cat shows", { file });
    if (offer) yield { ...offer, targets: readers.map(({ step }) => step) };
  }
}

/** The file that a program reads from a block with this tag: `just` reads `justfile` from `just` and `justfile`. */
function defaultFileOf(program: string, tag: string): string | undefined {
  if (!program) return undefined;
  const known = Object.hasOwn(DEFAULT_FILES, tag) && DEFAULT_FILES[tag];
  if (known) return tag.startsWith(program) ? known : undefined;
  return tag === program || tag === `${program}file`
    ? `${program}file`
    : undefined;
}

/** A block in a tool's own language stands before a call of that tool. */
export function* defaultFile(page: Page): Generator<Offer> {
  const free = [...page.samples.values()].filter(isFree);
  const tags = new Set(free.map(({ block }) => block.language));
  const offers = new Map<string, Failure[]>();
  const failures = failuresOf(page).filter((each) => !missing(each, "program"));
  for (const failure of failures) {
    for (const { words: [program = ""] } of callsOf(failure.step)) {
      if (![...tags].some((tag) => defaultFileOf(program, tag))) continue;
      offers.set(program, [...offers.get(program) ?? [], failure]);
    }
  }
  for (const [program, calls] of offers) {
    // All of them, or a transcript would run with the file of an earlier one.
    const selections = free.flatMap((sample) => {
      const file = defaultFileOf(program, sample.block.language);
      const sign = { tag: sample.block.language };
      return file ? [{ sample, directive: { file }, sign }] : [];
    });
    // The project's own file serves the command, and prints something else.
    const isQuoted = selections.length < SEVERAL_EXAMPLES &&
      calls.some(({ exitCode }) => exitCode === 0) &&
      selections.some(({ directive }) => isInProject(page, directive.file));
    if (isQuoted) continue;
    const why = `the file that ${program} reads`;
    yield {
      why,
      targets: calls.map(({ step }) => step),
      misleads: isUnlikePage,
      selections,
    };
  }
}

/** The block just before the command may be the file, though nothing says so. */
export function* blockBefore(page: Page): Generator<Offer> {
  const asFile = fileDirective(page);
  const shown = new Set<string>();
  for (const failure of failuresOf(page)) {
    const name = missing(failure, "file");
    const sample = sampleOf(page, failure.step)?.previous;
    if (!name || !isInside(name) || !sample || !isFree(sample)) continue;
    // Beside a `cat` of the file, any block at all would seem to be proved.
    const isShown = fileShownBy(failure) &&
      likeness(sample.text, failure.expected) < 1;
    if (isShown) shown.add(name);
    if (shown.has(name)) continue;
    yield {
      why: "the block before a command, as its file",
      targets: [failure.step],
      misleads: isUnlikePage,
      selections: [{ sample, directive: asFile(name) }],
    };
  }
}
