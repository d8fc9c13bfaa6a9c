/** Proposals for a command that lacks a file. */
import { mayWrite } from "../../../../shells/posix/effects.ts";
import { isAbsolute, join, normalize } from "node:path";
import { foldersAbove } from "../../../core/adapter/advice.ts";
import { escapeRegExp } from "../../../core/match/kinds.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import type { Step } from "../../../core/read/steps.ts";
import type { Offer } from "../offer.ts";
import {
  callsOf,
  type Failure,
  failuresOf,
  freeBlocks,
  missing,
  type Page,
  type Sample,
  showsOutput,
} from "../page.ts";
import { blockUnder } from "../reading.ts";

/** The tags of tools' own languages, with the tool and the file that it reads unasked. Any other is like `just` and its `justfile`. */
const DEFAULT_FILES: readonly (readonly [RegExp, string, string])[] = [
  [/^make(file)?$/, "make", "Makefile"],
  [/^cmake$/, "cmake", "CMakeLists.txt"],
  [/^meson$/, "meson", "meson.build"],
  [/^ninja$/, "ninja", "build.ninja"],
];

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
    ...module ? [`${module}.py`, `${module}/__init__.py`] : [],
    ...words.map((word) => word.replace(/^--?[\w-]+=/, "")).filter((word) =>
      /^[\w.][\w./-]*[./]\w+$/.test(word)
    ),
  ];
  return [...new Set(names.flatMap((name) => name ? normalize(name) : []))]
    .filter(isInside);
}

/** A page that writes a file would get an empty folder, so the offer keeps it in the copy. */
function fileOffer(
  { document }: Page,
  why: string,
  targets: readonly Step[],
  rule: BlockRule,
): Offer {
  const moves = !rule.command &&
    document.steps.some(({ effects }) => effects?.folderChanges.length);
  const blocks = [moves ? { ...rule, "file-base": "shell" as const } : rule];
  return { why, targets, options: { workdir: "copy", blocks }, isLocal: true };
}

/** A block that quotes a file of the project must not take its place, or the page would be compared with itself. */
function isInProject({ project, start }: Page, name: string): boolean {
  return project.kindOf(join(start, name)) !== undefined;
}

/** The rule for every block with a title like this one's, as in `title="a.py"`; none if one of those quotes the project. */
function titleRule(
  page: Page,
  own: string,
  name: string,
): BlockRule | undefined {
  const lead = /\b[\w-]+=["']?$/.exec(own.slice(0, own.indexOf(name)))?.[0];
  const info = `${lead}([\\w/-]+\\.[\\w.]+)`;
  const suits = ({ block }: Sample) => {
    const file = RegExp(info).exec(block.info ?? "")?.[1];
    return !file || (isInside(file) && !isInProject(page, file));
  };
  return lead && name.includes(".") && freeBlocks(page).every(suits)
    ? { info, file: "$1" }
    : undefined;
}

/** A block whose title, or the sentence before it, names the file. */
export function* namedBlock(page: Page): Generator<Offer> {
  const free = freeBlocks(page);
  for (const failure of failuresOf(page)) {
    const { step } = failure;
    for (const name of filesNamedBy(failure)) {
      if (isInProject(page, name)) continue;
      const source = escapeRegExp(name);
      const pattern = new RegExp(`(?<![\\w./-])(\\./)?${source}(?![\\w/-])`);
      const named = free.findLast(({ block, paragraph, text }) =>
        block.line < step.scope.block &&
        [block.info, paragraph].some((each) =>
          each?.includes(name) && pattern.test(each)
        ) && !pattern.test(text)
      );
      if (!named) continue;
      const { language: tag, info = "" } = named.block;
      // With a group, the rules for all the names that sentences give join into one.
      const rule = pattern.test(info)
        ? titleRule(page, info, name) ?? { tag, info: source, file: name }
        : { tag, after: `\\b(${source})`, file: "$1" };
      yield fileOffer(page, "a file that the page shows", [step], rule);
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
    const targets = served.map(({ step }) => step);
    yield { why, targets, options: { cwd }, isLocal: cwd !== "." };
  }
}

/** The page's only copy of a file is what `cat` prints. That proves nothing, so the targets are the later commands that may read it. */
export function* shownCat(page: Page): Generator<Offer> {
  const failures = failuresOf(page);
  for (const [at, failure] of failures.entries()) {
    const { step } = failure;
    const [program, file, more] = callsOf(step).flatMap(({ words }) => words);
    if (program !== "cat" || !file || more || !isInside(file)) continue;
    if (!showsOutput(step) || !missing(failure, "file")) continue;
    const mayUse = (other: Failure) =>
      other.step.scope.block === step.scope.block ||
      filesNamedBy(other).includes(normalize(file));
    // A command that failed may have been meant to write it.
    const isUnmade = failures.slice(0, at).some((other) =>
      other.exitCode !== 0 && other.step.adapter?.isShell &&
      mayWrite(other.step.effects) &&
      !missing(other, "file") && mayUse(other)
    );
    if (isUnmade) continue;
    const rule = { command: `^cat (${escapeRegExp(file)})$`, file: "$1" };
    const targets = failures.slice(at + 1).filter(mayUse).map(({ step }) =>
      step
    );
    yield fileOffer(page, "a file that cat shows", targets, rule);
  }
}

/** Blocks in a tool's own language stand on a page that calls that tool. */
export function* defaultFile(page: Page): Generator<Offer> {
  const byTag = Map.groupBy(freeBlocks(page), ({ block }) => block.language);
  for (const [tag, samples] of byTag) {
    const [, tool = tag.replace(/file$/, ""), file = `${tool}file`] =
      DEFAULT_FILES.find(([tags]) => tags.test(tag)) ?? [];
    const calls = failuresOf(page).filter((failure) =>
      !missing(failure, "program") &&
      callsOf(failure.step).some(({ words }) => words[0] === tool)
    );
    // The project's own file serves the command, and prints something else.
    const isQuoted = samples.length < SEVERAL_EXAMPLES &&
      isInProject(page, file) && calls.some(({ exitCode }) => exitCode === 0);
    if (calls.length === 0 || isQuoted) continue;
    // sh and python read no shfile or pythonfile.
    if (blockUnder(page, samples[0], { paste: true }).length > 0) continue;
    yield {
      why: `the file that ${tool} reads`,
      targets: calls.map(({ step }) => step),
      options: { workdir: "copy", blocks: [{ tag, file }] },
    };
  }
}
