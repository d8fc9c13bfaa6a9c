/** Proposals for a command that lacks a file. */
import { isAbsolute, join, normalize } from "node:path";
import { mayWrite } from "../../../../shells/posix/effects.ts";
import { foldersAbove } from "../../../core/adapter/advice.ts";
import { escapeRegExp } from "../../../core/match/kinds.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import type { Offer } from "../offer.ts";
import { callsOf, type Failure, type Page, showsOutput } from "../page.ts";
import { blockUnder } from "../reading.ts";

/** So many blocks in a tool's language are examples, and not parts of the project's own file. */
const SEVERAL_EXAMPLES = 5;

function isInside(path: string): boolean {
  return !isAbsolute(path) && !/^(\.\.?|~)(\/|$)/.test(normalize(path));
}

/** A block that quotes a file of the project must not take its place, or the page would be compared with itself. */
function isInProject({ project, start }: Page, name: string): boolean {
  return project.kindOf(join(start, name)) !== undefined;
}

/** The files that a failed command names or says that it lacks, and that are not where its page starts. */
function filesLackedBy(page: Page, { step, lacks }: Failure): string[] {
  const module = lacks.module?.split(".")[0];
  const words = callsOf(step).flat()
    .map((word) => word.replace(/^--?[\w-]+=/, ""))
    .filter((word) => /^[\w.][\w./-]*[./]\w+$/.test(word));
  const modules = module ? [`${module}.py`, `${module}/__init__.py`] : [];
  return [lacks.file ?? [], modules, words].flat().map((name) =>
    normalize(name)
  )
    .filter((name) => isInside(name) && !isInProject(page, name));
}

/** A page that writes a file would get an empty folder, so the offer keeps it in the copy. */
function fileOffer(why: string, mended: Failure[], rule: BlockRule): Offer {
  const targets = mended.map(({ step }) => step);
  const options = { workdir: "copy" as const, blocks: [rule] };
  return { why, targets, options, isLocal: true };
}

/** The rule for every block with a title like this one's, as in `title="a.py"`; none if one of those quotes the project. */
function titleRule(page: Page, own: string, name: string) {
  const lead = /\b[\w-]+=["']?$/.exec(own.slice(0, own.indexOf(name)))?.[0];
  const info = `${lead}([\\w/-]+\\.[\\w.]+)`;
  const isSafe = page.freeBlocks
    .flatMap(({ block }) => RegExp(info).exec(block.info ?? "")?.[1] ?? [])
    .every((file) => isInside(file) && !isInProject(page, file));
  return lead && name.includes(".") && isSafe && { info, file: "$1" };
}

/** A block whose title, or the sentence before it, names the file. */
export function* namedBlock(page: Page): Generator<Offer> {
  const { freeBlocks, failures, document: { steps } } = page;
  const moves = steps.some(({ effects }) => effects?.folderChanges.length);
  const base = moves && { "file-base": "shell" as const };
  for (const failure of failures) {
    for (const name of filesLackedBy(page, failure)) {
      const source = escapeRegExp(name);
      const pattern = new RegExp(`(?<![\\w./-])(\\./)?${source}(?![\\w/-])`);
      const names = (text = "") => text.includes(name) && pattern.test(text);
      const named = freeBlocks.findLast(({ block, paragraph, text }) =>
        block.line < failure.step.scope.block && !names(text) &&
        (names(block.info) || names(paragraph))
      );
      if (!named) continue;
      const { language: tag, info = "" } = named.block;
      // With a group, the rules for all the names that sentences give join into one.
      const rule = names(info)
        ? titleRule(page, info, name) || { tag, info: source, file: name }
        : { tag, after: `\\b(${source})`, file: "$1" };
      const why = "a file that the page shows";
      yield fileOffer(why, [failure], { ...rule, ...base });
    }
  }
}

/** The file is in the project, but not where the page starts. A page has one folder, so the one that serves most comes first. */
export function otherFolder(page: Page): Offer[] {
  const { project, path, start } = page;
  const below = [start, "."].flatMap((folder) =>
    project.foldersIn(folder).map((name) => join(folder, name))
  );
  const folders = [...foldersAbove(path).reverse(), ...below];
  const folderOf = (failure: Failure) =>
    filesLackedBy(page, failure).flatMap((name) =>
      folders.find((folder) => project.kindOf(join(folder, name))) ?? []
    )[0];
  return [...Map.groupBy(page.failures, folderOf)].flatMap(([cwd, served]) => {
    const why = `the page names files from ${cwd === "." ? "the top" : cwd}`;
    const targets = served.map(({ step }) => step);
    return cwd ? { why, targets, options: { cwd }, isLocal: cwd !== "." } : [];
  }).sort((a, b) => b.targets.length - a.targets.length);
}

/** The page's only copy of a file is what `cat` prints. That proves nothing, so the targets are the later commands that may read it. */
export function* shownCat(page: Page): Generator<Offer> {
  const { failures } = page;
  for (const [at, { step, lacks }] of failures.entries()) {
    const [program, file, more] = callsOf(step).flat();
    if (program !== "cat" || !file || more || !isInside(file)) continue;
    if (!showsOutput(step) || !lacks.file) continue;
    const mayUse = (other: Failure) =>
      other.step.scope.block === step.scope.block ||
      filesLackedBy(page, other).includes(normalize(file));
    // A command that failed may have been meant to write it.
    const isUnmade = failures.slice(0, at).some((other) =>
      other.exitCode !== 0 && other.step.adapter.isShell &&
      mayWrite(other.step.effects) && !other.lacks.file && mayUse(other)
    );
    if (isUnmade) continue;
    const rule = { command: `^cat (${escapeRegExp(file)})$`, file: "$1" };
    const later = failures.slice(at + 1).filter(mayUse);
    yield fileOffer("a file that cat shows", later, rule);
  }
}

/** Blocks in a tool's own language stand on a page that calls that tool, which reads its file unasked, as `just` does its `justfile`. */
export function* defaultFile(page: Page): Generator<Offer> {
  const byTag = Map.groupBy(page.freeBlocks, ({ block }) => block.language);
  for (const [tag, samples] of byTag) {
    const tool = tag.replace(/file$/, "");
    const file = tool === "make" ? "Makefile" : `${tool}file`;
    const calls = page.failures.filter(({ step, lacks }) =>
      !lacks.program && callsOf(step).some(([program]) => program === tool)
    );
    // The project's own file serves the command, and prints something else.
    const isQuoted = samples.length < SEVERAL_EXAMPLES &&
      isInProject(page, file) && calls.some(({ exitCode }) => exitCode === 0);
    if (calls.length === 0 || isQuoted) continue;
    // sh and python read no shfile or pythonfile.
    if (blockUnder(page, samples[0], { paste: true }).length > 0) continue;
    const offer = fileOffer(`the file that ${tool} reads`, calls, {
      tag,
      file,
    });
    yield { ...offer, isLocal: false };
  }
}
