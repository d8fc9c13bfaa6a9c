/** What did not run as the page's reader would run it, and so may have changed the output of the examples below. */
import { unshownFailure } from "../../guess/failures.ts";
import { onlyInstalls } from "../../guess/installing.ts";
import { hasFailed, type Mismatch, type Outcome } from "../judge/outcome.ts";
import { blockContextOf } from "../read/context.ts";
import { entriesOf } from "../read/entries.ts";
import type { Document } from "../read/read.ts";
import {
  isExample,
  isolatedPartOf,
  type Scope,
  type Step,
} from "../read/steps.ts";
import { unreadOf } from "../read/unread.ts";

/** An unread block, a skipped command or a known error. */
export interface Gap {
  /** In words, such as "the unread block on line 3". */
  readonly name: string;
  readonly document: Document;
  /** The line that its block opens on, and its own. */
  readonly lines: readonly [number, number];
}

interface UnreadBlock {
  readonly line: number;
  readonly scope: Scope;
}

/** The blocks that look like examples and gave no step, also those that `skip` or `unread: ignore` keeps from being counted. */
function unreadBlocksOf(document: Document): UnreadBlock[] {
  const { format, source, path, steps, unread } = document;
  const counted = new Set(unread.map(({ line }) => line));
  const read = new Set(
    steps.flatMap((step) =>
      isExample(step)
        ? [step.scope.block, step.slot.block.line]
        : step.scope.block
    ),
  );
  return [...entriesOf(format.scan(source, path), document)].flatMap(
    ({ block, directive, headings }) => {
      if (block.kind !== "code") return [];
      const { line, lines } = block;
      const scope = blockContextOf(line, directive, { ...document, headings });
      const isUnread = counted.has(line) ||
        (!read.has(line) && unreadOf(block, directive, scope).length > 0);
      return isUnread && !onlyInstalls(lines, headings) ? { line, scope } : [];
    },
  );
}

/** Names the part of a page that a gap reaches: its isolated section, or its Sphinx group. */
function partOf(scope: Scope, group = ""): string {
  return `${isolatedPartOf(scope)}\0${group}`;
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

/** Follows the outcomes of documents that run together, and knows what stands above the latest. */
export class Gaps {
  #document: Document | undefined;
  /** Those of the current document that the run has not passed yet, last first. Found only if a fix asks. */
  #unread: UnreadBlock[] | undefined;
  /** The line at which the current docstring opens; 0 on a page. */
  #start = 0;
  #byPart = new Map<string, Gap[]>();
  #blocks = new Map<number, Step[]>();
  /** The first new error or unmet condition, in words. */
  errorAbove: string | undefined;

  /** Call it for each outcome, in order, before the other methods. */
  reach(step: Step, document: Document): void {
    if (document !== this.#document) {
      // A chapter goes on from the end of the one before it.
      if (!document.isModule) this.#passUnread(Infinity);
      this.#document = document;
      this.#unread = undefined;
      this.#blocks = Map.groupBy(document.steps, ({ scope }) => scope.block);
      if (document.isModule) this.#startAfresh(0);
    }
    if (step.kind === "setup" && step.isPrelude && !step.isShared) {
      this.#startAfresh(step.line);
    }
  }

  #startAfresh(line: number): void {
    this.#start = line;
    this.#byPart.clear();
    this.errorAbove = undefined;
  }

  #add(part: string, gap: Gap): void {
    this.#byPart.get(part)?.push(gap) ?? this.#byPart.set(part, [gap]);
  }

  #passUnread(until: number): void {
    const document = this.#document;
    if (!document) return;
    const unread = this.#unread ??= unreadBlocksOf(document).reverse();
    while (unread.length > 0 && unread[unread.length - 1].line < until) {
      const { line, scope } = unread.pop() as UnreadBlock;
      if (line < this.#start) continue;
      const name = `the unread block on line ${line}`;
      const part = isolatedPartOf(scope) ? partOf(scope) : WHOLE_PAGE;
      this.#add(part, { name, document, lines: [line, line] });
    }
  }

  /** The gaps above the step, in any interpreter. */
  above(step: Step): Gap[] {
    this.#passUnread(step.line);
    return [WHOLE_PAGE, partOf(step.scope, groupOf(step))].flatMap((part) =>
      this.#byPart.get(part) ?? []
    );
  }

  /** Takes note of what an outcome means for the steps below it. One that only printed something else means nothing. */
  note(outcome: Outcome | Mismatch, isKnown: boolean): void {
    const { step, status, problem } = outcome;
    const { line, scope } = step;
    if (step.kind === "source" || status === "passed") return;
    const isError = "seen" in outcome
      ? unshownFailure(outcome) !== undefined
      : hasFailed(outcome);
    if (isError && !isKnown) {
      this.errorAbove ??= `the failure on line ${line}`;
    } else if (hasUnmetCondition(outcome)) {
      this.errorAbove ??= `skipping line ${line}, whose condition is not met`;
    } else if (
      isError || status === "skipped" || problem?.kind === "typed-input"
    ) {
      const block = this.#blocks.get(scope.block) ?? [step];
      if (onlyInstalls(block.map(({ text }) => text), scope.headings)) return;
      this.#add(isExample(step) ? partOf(scope, groupOf(step)) : WHOLE_PAGE, {
        name: `the ${hasFailed(outcome) ? "failure" : "skip"} on line ${line}`,
        document: this.#document as Document,
        lines: [scope.block, line],
      });
    }
  }
}
