/** Proposals for what a reader has, and a fresh interpreter lacks. */
import { escapeRegExp } from "../../../core/match/kinds.ts";
import { shellQuote } from "../../../core/os/quote.ts";
import { guestSessionAt, type Step } from "../../../core/read/steps.ts";
import { onlyInstalls } from "../../../guess/installing.ts";
import { risksOf } from "../../../guess/risks.ts";
import { codeUnder } from "../code.ts";
import type { Offer } from "../offer.ts";
import { adviceFor, callsOf, type Failure, type Page } from "../page.ts";
import { kindOf } from "./blocks.ts";

const AUTHOR = /^(?:Author:|author) +([^<\n]+?) <([^>\n]+)>/m;
const BRANCH =
  /^(?:\[(\S+) \(root-commit\)|On branch (main|master|trunk)$|ref: refs\/heads\/(main|master)$|(?:\* )?(main|master)$|Switched to branch '(main|master)'|.*\(HEAD -> (main|master)\b)/m;

function branchIn(text: string): string | undefined {
  return BRANCH.exec(text)?.findLast(Boolean);
}

function lacksGitSetting({ step, actual, expected, lacks }: Failure) {
  const [shown, real] = [expected, actual].map(branchIn);
  return lacks.identity || callsOf(step)[0]?.[0] === "git" &&
      (actual.includes("init.defaultBranch") ||
        shown && real && shown !== real);
}

/** git asks who the user is, or which branch to start on. The answers are the first that any page shows, and a setting that the user has is kept. */
export function gitIdentity(page: Page, all: readonly Page[]): Offer[] {
  const targets = page.failures.filter(lacksGitSetting).map(({ step }) => step);
  if (targets.length === 0) return [];
  const shown = all.flatMap(({ results }) => results)
    .filter(({ command }) => /\bgit\b/.test(command))
    .map(({ expected }) => expected).join("\n");
  const [, name = "A. Reader", email = "reader@example.com"] =
    AUTHOR.exec(shown) ?? [];
  const script = Object.entries({
    "user.name": name,
    "user.email": email,
    "init.defaultBranch": branchIn(shown) ?? "master",
  }).map(([key, value]) => {
    const word = /^[\w@.-]+$/.test(value) ? value : shellQuote(value);
    return `git config --global ${key} || git config --global ${key} ${word}`;
  });
  const options = { setup: { [targets[0].adapter.name]: script } };
  return [{
    why: "git needs an identity and a first branch",
    targets,
    options,
  }];
}

/** What the adapter advises for a missing name or module: what the project's other tools give to its examples, or its own package. */
export function* advisedSetup(page: Page): Generator<Offer> {
  const byName = Map.groupBy(page.failures, ({ lacks }) => lacks.name);
  for (const { step, lacks: { name, module } } of page.failures) {
    // An earlier command that failed would have defined the name.
    if (name ? byName.get(name)?.[0].causedBy : !module) continue;
    for (const { why, setup } of adviceFor(page, step, { name, module })) {
      const options = { setup: { [step.adapter.name]: setup ?? [] } };
      if (setup) yield { why, targets: [step], options };
    }
  }
}

/** Plain code has the name that a later example lacks, or stands just above one whose output is wrong. The page then gets all the code of that kind pasted. */
export function* earlierCode(page: Page): Generator<Offer> {
  for (const { step, problem, lacks } of page.failures) {
    const [name = ""] = Object.values(lacks);
    const word = RegExp(`(?<![\\w.-])${escapeRegExp(name)}(?![\\w-])`);
    const above = page.freeBlocks.filter(({ block, text, next }) =>
      problem?.kind === "wrong-output"
        ? next?.block.line === step.scope.block
        : name && block.line < step.scope.block && word.test(text)
    );
    for (const sample of above.slice(-2)) {
      const adapter = codeUnder(page, sample)[0]?.adapter?.name;
      if (!adapter || (adapter !== step.adapter.name && !lacks.file)) continue;
      const options = { blocks: [{ ...kindOf(sample), paste: true }] };
      const why = "code that later examples need";
      yield { why, targets: [step], options, isLocal: true };
    }
  }
}

/** The commands that each failure keeps from running. What is typed at a REPL waits for the command that opens it. */
function blockedIn({ results }: Page): [cause: Step, blocked: Step[]][] {
  const openers = new Map(
    results.map(({ line, blockedBy }) => [guestSessionAt(line), blockedBy]),
  );
  const byCause = Map.groupBy(
    results,
    ({ step, blockedBy }) => blockedBy ?? openers.get(step.scope.session),
  );
  return [...byCause].flatMap(([cause, some]) =>
    cause ? [[cause, some.map(({ step }) => step)]] : []
  );
}

/** A block that installs the project fails, as `cd shop-1.0` does with nothing downloaded. In a session of its own it stops no other block. */
export function* installApart(page: Page): Generator<Offer> {
  for (const [{ scope: { block, headings } }, blocked] of blockedIn(page)) {
    const targets = blocked.filter(({ scope }) => scope.block !== block);
    const heading = headings.find((each) => onlyInstalls([], [each]))?.text;
    const mark = page.results
      .flatMap(({ step }) => step.scope.block === block ? risksOf(step) : [])
      .find(({ kind }) => kind === "installs" || kind === "network");
    const selector = heading
      ? { heading: `^${escapeRegExp(heading)}$` }
      : mark && { contains: `\\b${escapeRegExp(mark.name)} ` };
    const options = { blocks: [{ ...selector, session: "install" }] };
    const why = "a failed installation stops no other block";
    if (selector) yield { why, targets, options, isLocal: !heading };
  }
}

/** A failure keeps the commands of later sections from running. */
export function* freshSections(page: Page): Generator<Offer> {
  const sectionOf = (step: Step) => step.scope.headings.at(-1)?.line;
  const targets = blockedIn(page).flatMap(([cause, blocked]) =>
    blocked.filter((step) => sectionOf(step) !== sectionOf(cause))
  );
  if (targets.length === 0 || page.isSource) return;
  const why = "a failure stops only its own section";
  yield { why, targets, options: { isolate: "heading" }, isLocal: true };
}

/** The page shows what only a terminal would. */
export function* terminal({ failures }: Page): Generator<Offer> {
  const why = "the page shows a terminal";
  for (const { step, remedy: { terminal } } of failures) {
    const options = { terminal };
    if (terminal) yield { why, targets: [step], options, isLocal: true };
  }
}
