/** Proposals for what a reader has, and a fresh interpreter lacks. */
import { escapeRegExp } from "../../../core/match/kinds.ts";
import { shellQuote } from "../../../core/os/quote.ts";
import {
  guestSessionAt,
  isExample,
  type Step,
} from "../../../core/read/steps.ts";
import { onlyInstalls } from "../../../guess/installing.ts";
import { risksOf } from "../../../guess/risks.ts";
import { codeUnder } from "../code.ts";
import type { Offer } from "../offer.ts";
import {
  adviceFor,
  callsOf,
  failuresOf,
  freeBlocks,
  isSource,
  missing,
  type Page,
  remedyOf,
} from "../page.ts";
import { kindOf } from "./blocks.ts";

const AUTHOR = /^(?:Author:|author) +([^<\n]+?) <([^>\n]+)>/m;
const BRANCH =
  /^(?:\[(\S+) \(root-commit\)|On branch (main|master|trunk)$|ref: refs\/heads\/(main|master)$|(?:\* )?(main|master)$|Switched to branch '(main|master)'|.*\(HEAD -> (main|master)\b)/m;

function branchIn(text: string): string | undefined {
  return BRANCH.exec(text)?.findLast(Boolean);
}

/** git asks who the user is, or which branch to start on. The answers are the first that any page shows, and a setting that the user has is kept. */
export function* gitIdentity(
  page: Page,
  all: readonly Page[],
): Generator<Offer> {
  const targets = failuresOf(page).filter((failure) => {
    const { step, actual, expected } = failure;
    const [shown, real] = [expected, actual].map(branchIn);
    return missing(failure, "identity") ||
      (callsOf(step)[0]?.words[0] === "git" &&
        (actual.includes("init.defaultBranch") ||
          (shown && real && shown !== real)));
  }).map(({ step }) => step);
  if (targets.length === 0) return;
  const shown = all.flatMap(({ document }) => document.steps).filter(isExample)
    .filter(({ text }) => /\bgit\b/.test(text))
    .flatMap(({ expected }) => expected).join("\n");
  const [, name = "A. Reader", email = "reader@example.com"] =
    AUTHOR.exec(shown) ?? [];
  const script = Object.entries({
    "user.name": name,
    "user.email": email,
    "init.defaultBranch": branchIn(shown) ?? "master",
  }).map(([key, value]) =>
    `git config --global ${key} || git config --global ${key} ${
      /^[\w@.-]+$/.test(value) ? value : shellQuote(value)
    }`
  );
  yield {
    why: "git needs an identity and a first branch",
    targets,
    options: { setup: { [targets[0].adapter.name]: script } },
  };
}

/** What the adapter advises for a missing name or module: what the project's other tools give to its examples, or its own package. */
export function* advisedSetup(page: Page): Generator<Offer> {
  const byName = Map.groupBy(failuresOf(page), (each) => missing(each, "name"));
  for (const failure of failuresOf(page)) {
    const { step } = failure;
    const [name, module] = [
      missing(failure, "name"),
      missing(failure, "module"),
    ];
    // An earlier command that failed would have defined the name.
    if (name ? byName.get(name)?.[0].causedBy : !module) continue;
    for (const { why, setup } of adviceFor(page, step, { name, module })) {
      if (!setup) continue;
      const options = { setup: { [step.adapter.name]: [setup].flat() } };
      yield { why, targets: [step], options };
    }
  }
}

/** Plain code has the name that a later example lacks, or stands just above one whose output is wrong. The page then gets all the code of that kind pasted. */
export function* earlierCode(page: Page): Generator<Offer> {
  const free = freeBlocks(page);
  for (const { step, problem } of failuresOf(page)) {
    const { kind, name } = problem?.kind === "missing"
      ? problem.missing
      : { kind: problem?.kind, name: "" };
    const word = RegExp(`(?<![\\w.-])${escapeRegExp(name)}(?![\\w-])`);
    const above = free.filter(({ block, text, next }) =>
      name
        ? block.line < step.scope.block && word.test(text)
        : kind === "wrong-output" && next?.block.line === step.scope.block
    );
    for (const sample of above.slice(-2)) {
      const [first] = codeUnder(page, sample);
      if (
        !first || (first.adapter?.name !== step.adapter.name && kind !== "file")
      ) continue;
      const options = { blocks: [{ ...kindOf(sample), paste: true }] };
      const why = "code that later examples need";
      yield { why, targets: [step], options, isLocal: true };
    }
  }
}

/** The commands that a failure keeps from running, each with that failure. What is typed at a REPL waits for the command that opens it. */
function blockedIn({ results }: Page): { step: Step; cause: Step }[] {
  const openers = new Map(
    results.map(({ line, blockedBy }) => [guestSessionAt(line), blockedBy]),
  );
  return results.flatMap(({ step, blockedBy }) => {
    const cause = blockedBy ?? openers.get(step.scope.session);
    return cause ? { step, cause } : [];
  });
}

/** A block that installs the project fails, as `cd shop-1.0` does with nothing downloaded. In a session of its own it stops no other block. */
export function* installApart(page: Page): Generator<Offer> {
  for (
    const [cause, some] of Map.groupBy(blockedIn(page), ({ cause }) => cause)
  ) {
    const { block, headings } = cause.scope;
    const targets = some.flatMap(({ step }) =>
      step.scope.block === block ? [] : step
    );
    const heading = headings.find((each) => onlyInstalls([], [each]))?.text;
    const mark = page.results.flatMap(({ step }) =>
      step.scope.block === block ? step : []
    )
      .flatMap(risksOf).find(({ kind }) => /^(installs|network)$/.test(kind));
    const selector = heading
      ? { heading: `^${escapeRegExp(heading)}$` }
      : mark && { contains: `\\b${escapeRegExp(mark.name)} ` };
    if (!selector || targets.length === 0) continue;
    const blocks = [{ ...selector, session: "install" }];
    yield {
      why: "a failed installation stops no other block",
      targets,
      options: { blocks },
      isLocal: !heading,
    };
  }
}

/** A failure keeps the commands of later sections from running. */
export function* freshSections(page: Page): Generator<Offer> {
  const sectionOf = (step: Step) => step.scope.headings.at(-1)?.line;
  const targets = blockedIn(page).flatMap(({ step, cause }) =>
    sectionOf(cause) === sectionOf(step) ? [] : step
  );
  if (targets.length === 0 || isSource(page)) return;
  const why = "a failure stops only its own section";
  yield { why, targets, options: { isolate: "heading" }, isLocal: true };
}

/** The page shows what only a terminal would. */
export function* terminal(page: Page): Generator<Offer> {
  const targets = failuresOf(page).filter((each) => remedyOf(each).terminal)
    .map(({ step }) => step);
  if (targets.length === 0) return;
  const why = "the page shows a terminal";
  yield { why, targets, options: { terminal: true }, isLocal: true };
}
