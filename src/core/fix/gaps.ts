/** What did not run as the page's reader would run it, and so may have changed the output of the examples below. */
import { onlyInstalls } from "../../guess/installing.ts";
import type { Outcome } from "../judge/outcome.ts";
import { inheritedEnvironment } from "../os/environment.ts";
import { type CommitTest, commitTestFor } from "../os/last_commit.ts";
import { findProgram } from "../os/program.ts";
import type { BlockContext } from "../read/context.ts";
import { type Document, isChapter } from "../read/read.ts";
import {
  isExample,
  isolatedPartOf,
  type Scope,
  type Step,
} from "../read/steps.ts";
import { isInstaller, unreadOf } from "../read/unread.ts";

/** The unread blocks, skipped commands and known errors in one part of a page. */
interface PartGaps {
  /** In words, such as "the unread block on line 3". */
  readonly first: string;
  /** For each that is not yet known to be in the last commit, the test of that. */
  readonly unproved: (() => boolean)[];
}

/** Whether the last commit holds these gaps. No example has passed below a newer one. */
export function areCommitted({ unproved }: PartGaps): boolean {
  while (unproved.at(-1)?.()) unproved.pop();
  return unproved.length === 0;
}

/** A block's directive is taken to stand within this many lines above it. */
const DIRECTIVE_LINES = 2;

/** A shell's own command, an assignment or a call. */
const STATEMENT = /^((export|cd|source|import|const|let) |[\w.]+( ?=|\())/;

/** A block with no tag is not counted as unread, but its reader runs it if it opens with a statement or a program's name. */
function opensWithCode(lines: readonly string[]): boolean {
  const first = lines.find((line) => /^\s*[^\s#]/.test(line))?.trim() ?? "";
  const program = /^[\w./-]+(?= |$)/.exec(first)?.[0];
  return STATEMENT.test(first) ||
    Boolean(program && findProgram(program, inheritedEnvironment()));
}

/** Whether a block that gave no step is a gap. So is one that `skip` or `unread: ignore` keeps from being counted. */
function isGap(scope: BlockContext): boolean {
  const { block } = scope.entry;
  const isUnread = block.kind !== "code" || unreadOf(scope) !== undefined ||
    (!block.language && opensWithCode(block.lines));
  return isUnread && !isInstaller(scope);
}

function installersIn({ steps }: Document): Set<number> {
  const blocks = [...Map.groupBy(steps, ({ scope }) => scope.block)];
  return new Set(
    blocks.filter(([, own]) =>
      onlyInstalls(own.map(({ text }) => text), own[0].scope.headings)
    ).map(([line]) => line),
  );
}

/** Names the part of a page that a gap reaches: its isolated section, or its Sphinx group. */
function partOf(scope: Scope, group = ""): string {
  // Docstrings that share their names are one part, and any other has started afresh.
  return `${scope.group ? 0 : isolatedPartOf(scope)}\0${group}`;
}

function groupOf(step: Step): string | undefined {
  return isExample(step) ? step.slot.block.implied?.session : undefined;
}

/** A setup or a file serves every part of its page. */
const WHOLE_PAGE = "";

function hasUnmetCondition({ step, status, skip }: Outcome): boolean {
  return status === "skipped" && !step.skipReason && !skip?.blockedBy &&
    (step.scope.requires.length > 0 ||
      Boolean(step.conditions?.some(({ kind }) => kind === "if")));
}

/** As `cp a b 2>/dev/null` may. That passes, but has not done what it did for the author. */
function hasFailedSilently({ step, status, exitCode, actual }: Outcome) {
  return status === "passed" && Boolean(exitCode) && !actual &&
    isExample(step) && step.expected.length === 0 && !step.statusShownNext;
}

/** Follows the outcomes of documents that run together, and knows what stands above the latest. */
export class Gaps {
  document!: Document;
  /** Asks git about the current document, the first time that it is called. */
  isCommitted!: CommitTest;
  /** How many of the document's stepless blocks the run has passed. They are looked at only if a fix asks. */
  #passed = 0;
  /** The line at which the current docstring opens; 0 on a page. */
  #start = 0;
  readonly #byPart = new Map<string, PartGaps>();
  /** The lines that open the blocks which only install software. */
  #installers: Set<number> | undefined;
  /** The line of the latest step that was not skipped. */
  #lastRun = 0;
  /** The first new error or unmet condition, in words. */
  errorAbove: string | undefined;

  /** Call it for each outcome, in order, before the other methods. */
  reach(step: Step, document: Document): void {
    if (document !== this.document) {
      // A chapter goes on from the end of the one before it.
      if (isChapter(document)) this.#passUnread(Infinity);
      this.document = document;
      let test: CommitTest | undefined;
      this.isCommitted = (from, to) =>
        (test ??= commitTestFor(document.path))(from, to);
      this.#passed = 0;
      this.#installers = undefined;
      if (!isChapter(document)) this.#startAfresh(0);
    }
    const { group } = step.scope;
    if (step.kind === "setup" && step.line === group?.line && !group.isShared) {
      this.#startAfresh(step.line);
    }
  }

  #startAfresh(line: number): void {
    this.#start = line;
    this.#byPart.clear();
    this.errorAbove = undefined;
  }

  #add(part: string, what: string, { block }: Scope, line: number): void {
    const gaps = this.#byPart.get(part) ??
      { first: `the ${what} on line ${line}`, unproved: [] };
    const { isCommitted } = this;
    gaps.unproved.push(() => isCommitted(block - DIRECTIVE_LINES, line));
    this.#byPart.set(part, gaps);
  }

  #passUnread(until: number): void {
    const blocks = this.document?.stepless ?? [];
    while (blocks[this.#passed]?.block < until) {
      const scope = blocks[this.#passed++];
      if (scope.block < this.#start || !isGap(scope)) continue;
      const isApart = !scope.group && isolatedPartOf(scope);
      const part = isApart ? partOf(scope) : WHOLE_PAGE;
      this.#add(part, "unread block", scope, scope.block);
    }
  }

  /** The gaps above the step, in any interpreter. */
  above(step: Step): PartGaps[] {
    this.#passUnread(step.line);
    return [WHOLE_PAGE, partOf(step.scope, groupOf(step))].flatMap((part) =>
      this.#byPart.get(part) ?? []
    );
  }

  /** Sphinx's `testcode` is one step for each `testoutput`, and has run unless all of those are skipped. */
  #isLeftOut(step: Step): boolean {
    const isVariant = ({ line }: Step) => line === step.line;
    return !step.conditions || (this.#lastRun !== step.line &&
      this.document.steps.findLast(isVariant) === step);
  }

  /** Takes note of what an outcome means for the steps below it. */
  note(outcome: Outcome, isError: boolean, isKnown: boolean): void {
    const { step, status, problem } = outcome;
    const { line, scope } = step;
    if (step.kind === "source") return;
    if (status !== "skipped") this.#lastRun = line;
    if (isError && !isKnown) {
      this.errorAbove ??= `the failure on line ${line}`;
    } else if (hasUnmetCondition(outcome)) {
      this.errorAbove ??= `skipping line ${line}, whose condition is not met`;
    } else if (
      isError || (status === "skipped" && this.#isLeftOut(step)) ||
      hasFailedSilently(outcome) || problem?.kind === "typed-input"
    ) {
      this.#installers ??= installersIn(this.document);
      if (this.#installers.has(scope.block)) return;
      const part = isExample(step) ? partOf(scope, groupOf(step)) : WHOLE_PAGE;
      this.#add(part, status === "skipped" ? "skip" : "failure", scope, line);
    }
  }
}
