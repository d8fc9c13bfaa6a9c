/** Proposals for what a reader has, and a fresh interpreter lacks. */
import { escapeRegExp } from "../../../core/match/kinds.ts";
import type { Missing } from "../../../core/model/problem.ts";
import { shellQuote } from "../../../core/os/quote.ts";
import {
  isExample,
  isolatedPartOf,
  type Step,
} from "../../../core/read/steps.ts";
import type { CommandResult } from "../../../report/results.ts";
import { isUnlikePage, type Offer } from "../offer.ts";
import {
  callsOf,
  failuresOf,
  isFree,
  isMiss,
  missing,
  type Page,
  remedyOf,
  sampleOf,
  showsOutput,
} from "../page.ts";
import { pasted } from "../code.ts";
import { passesUnder } from "./tolerances.ts";

const NEEDED_CODE = "code that a later example needs";

const AUTHOR = /^(?:Author:|author) +([^<\n]+?) <([^>\n]+)>/m;
const BRANCH =
  /^(?:\[(\S+) \(root-commit\)|On branch (main|master|trunk)$|ref: refs\/heads\/(main|master)$|(?:\* )?(main|master)$|Switched to branch '(main|master)'|.*\(HEAD -> (main|master)\b)/m;

function branchIn(text: string): string | undefined {
  return BRANCH.exec(text)?.findLast(Boolean);
}

/** git asks who the user is, or which branch to start on. A setting that the user has is kept. */
export function* gitIdentity(page: Page): Generator<Offer> {
  const shown = page.document.steps.filter(isExample)
    .filter(({ text }) => /\bgit\b/.test(text))
    .flatMap(({ expected }) => expected).join("\n");
  const failures = failuresOf(page);
  const targets = failures.filter((failure) => missing(failure, "identity"));
  const branch = branchIn(shown);
  const starts = failures.filter(({ step, actual, expected }) =>
    branch && callsOf(step)[0]?.words[0] === "git" &&
    (actual.includes("init.defaultBranch") ||
      (branchIn(expected) === branch &&
        (branchIn(actual) ?? branch) !== branch))
  );
  if (targets.length + starts.length === 0) return;
  const [, name = "A. Reader", email = "reader@example.com"] =
    AUTHOR.exec(shown) ?? [];
  const script = Object.entries({
    "user.name": name,
    "user.email": email,
    "init.defaultBranch": branch ?? "master",
  }).map(([key, value]) =>
    `git config --global ${key} || git config --global ${key} ${
      /^[\w@.-]+$/.test(value) ? value : shellQuote(value)
    }`
  ).join("\n");
  const steps = [...targets, ...starts].map(({ step }) => step);
  yield {
    why: "git needs an identity and a first branch",
    targets: steps,
    needsNoOutput: true,
    misleads: ({ expected, actual }) =>
      [name, email].some((own) =>
        actual.includes(own) && !expected.includes(own)
      ),
    options: { setup: { [steps[0].adapter.name]: script } },
  };
}

/** What the project's other tools give to its examples, or else the project's own package. */
export function* projectSettings(page: Page): Generator<Offer> {
  const { path, project } = page;
  const firsts = Map.groupBy(failuresOf(page), (each) => missing(each, "name"));
  const [commonest] = [...firsts].filter(([name]) => name)
    .sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
  for (const failure of failuresOf(page)) {
    const { step, problem, causedBy } = failure;
    const given = step.scope.settings.setup[step.adapter.name];
    const name = missing(failure, "name");
    // An earlier command that failed would have defined it.
    if (name ? firsts.get(name)?.[0].causedBy : causedBy) continue;
    if (!name && problem?.kind !== "wrong-output") continue;
    const isCommonest = name === commonest && !given && !step.scope.group;
    const need = { name, isCommonest, command: step.text, path, project };
    for (const advice of step.adapter.advise?.(need) ?? []) {
      const { why, setup, doctestFlags, isShared } = advice;
      const options = setup
        ? { setup: { [step.adapter.name]: setup } }
        : { "doctest-flags": doctestFlags };
      const isOfUse = setup
        ? !given?.includes(setup)
        : passesUnder(failure, { "doctest-flags": doctestFlags });
      const misleads = ({ command }: CommandResult) =>
        command.split(/\W/).includes(name ?? "");
      if (isOfUse) {
        yield { why, targets: [step], options, ...isShared && { misleads } };
      }
    }
  }
}

/** How a line that provides something of this kind and name looks, in most languages. */
function provisionOf({ kind, name }: Missing): RegExp {
  const word = `(?<![\\w.-])${escapeRegExp(name)}(?![\\w-])`;
  if (kind === "program") return new RegExp(`${word} *(\\(\\)|=|\\{)`);
  if (kind !== "name") return new RegExp(word);
  return new RegExp(
    `\\b(def|class|function|import|const|let|var)\\b[^=(\\n]*${word}|^[\\w, ]*${word}[\\w, ]*(:.*)?=(?!=)|\\bimport \\*$`,
    "m",
  );
}

/** An earlier block that is not read seems to provide what is missing. */
export function* earlierBlock(page: Page): Generator<Offer> {
  const free = [...page.samples.values()].filter(isFree).reverse();
  for (const { step, problem } of failuresOf(page)) {
    if (problem?.kind !== "missing") continue;
    const pattern = provisionOf(problem.missing);
    const { name, isShell } = step.adapter;
    for (const sample of free) {
      const { line, language } = sample.block;
      if (line >= step.scope.block || !pattern.test(sample.text)) continue;
      const directive = { paste: language || isShell ? true : name };
      const steps = pasted(page, sample, directive);
      const isOwn = steps[0]?.adapter?.name === name;
      if (!(isOwn || (steps.length > 0 && problem.missing.kind === "file"))) {
        continue;
      }
      const selections = [{ sample, directive }];
      yield { why: NEEDED_CODE, targets: [step], steps, selections };
      break;
    }
  }
}

/** The output is wrong, and a block that is not read stands just before it and has a name in common with it. */
export function* stepBetween(page: Page): Generator<Offer> {
  const namesIn = (text: string) => text.match(/[A-Za-z_][\w-]*/g) ?? [];
  for (const { step } of failuresOf(page).filter(isMiss)) {
    const programs = callsOf(step).map(({ words }) => words[0]);
    const names = namesIn(step.text).filter((name) => !programs.includes(name));
    let sample = sampleOf(page, step)?.previous;
    for (; sample && isFree(sample); sample = sample.previous) {
      if (!namesIn(sample.text).some((name) => names.includes(name))) continue;
      const steps = pasted(page, sample);
      const isStep = steps[0]?.adapter?.name === step.adapter.name &&
        !steps.some(showsOutput);
      if (!isStep) continue;
      const selections = [{ sample, directive: { paste: true } }];
      yield { why: NEEDED_CODE, targets: [step], steps, selections };
      break;
    }
  }
}

/** The page enters a folder that every desktop's home has. */
export function* usualFolder(page: Page): Generator<Offer> {
  for (const { step, problem } of failuresOf(page)) {
    const folder = callsOf(step).map(({ words }) =>
      /^cd (~\/(?:Desktop|Documents|Downloads))\/?$/.exec(words.join(" "))?.[1]
    ).find(Boolean);
    if (problem?.kind !== "wrong-folder" || !folder) continue;
    yield {
      why: "the home folder starts empty",
      targets: [step],
      options: { setup: { [step.adapter.name]: `mkdir -p ${folder}` } },
    };
  }
}

/** Whether it may lack a file that an earlier section wrote. */
function isCutOff(
  { step: { line, scope } }: CommandResult,
  all: readonly CommandResult[],
): boolean {
  return all.some(({ step, status }) =>
    status === "passed" && step.effects?.mayWrite && step.line < line &&
    isolatedPartOf(step.scope) !== isolatedPartOf(scope)
  );
}

/** A failure keeps the commands of later sections from running. */
export function* freshSections(page: Page): Generator<Offer> {
  const sectionOf = (step: Step) => step.scope.headings.at(-1)?.line;
  const targets = page.results.flatMap(({ step, blockedBy }) =>
    blockedBy && sectionOf(blockedBy) !== sectionOf(step) ? [step] : []
  );
  if (targets.length === 0 || targets[0].scope.group) return;
  yield {
    why: "a failure stops only its own section",
    targets,
    misleads: (result, all) => isUnlikePage(result) || isCutOff(result, all),
    options: { isolate: "heading" },
  };
}

/** The page shows what only a terminal would. */
export function* terminal(page: Page): Generator<Offer> {
  for (const failure of failuresOf(page)) {
    const { step } = failure;
    const sample = sampleOf(page, step);
    if (!sample || !remedyOf(failure).terminal) continue;
    yield {
      why: "the page shows a terminal",
      targets: [step],
      selections: [{ sample, directive: { terminal: true } }],
    };
  }
}
