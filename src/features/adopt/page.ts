/** A page as the proposals see it: its blocks, and what became of its commands. */
import { dirname, relative, resolve } from "node:path";
import type { Advice, Need, ProjectFiles } from "../../core/adapter/advice.ts";
import type { Surroundings } from "../../core/config/rules.ts";
import { hasFailed } from "../../core/judge/outcome.ts";
import {
  blocksIn,
  type CodeBlock,
  type ExampleGroup,
  isMarkdownTag,
} from "../../core/model/blocks.ts";
import type { ProgramCall } from "../../core/model/effects.ts";
import type { Remedy } from "../../core/model/problem.ts";
import { entriesOf } from "../../core/read/entries.ts";
import type { Document } from "../../core/read/read.ts";
import {
  type CommandStep,
  isExample,
  type Step,
} from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";

/** A code block in its surroundings. */
export interface Sample extends Surroundings {
  readonly block: CodeBlock;
  readonly text: string;
  /** The code block before it under the same heading. */
  readonly previous?: Sample;
  /** And the one after it. */
  next?: Sample;
  /** Whether only blank lines part it from the one before. */
  readonly isAdjacent: boolean;
  /** Whether a table stands directly below it. */
  readonly hasTable: boolean;
  /** Whether it runs, or is compared, with no offer. */
  readonly isRead: boolean;
}

export interface Page {
  /** As it is read with no offer. */
  readonly document: Document;
  readonly groups: readonly ExampleGroup[];
  /** From the project's top. */
  readonly path: string;
  /** The folder that it starts in, likewise. */
  readonly start: string;
  readonly project: ProjectFiles;
  /** By the line that each opens on. */
  readonly samples: ReadonlyMap<number, Sample>;
  /** Of its latest run. */
  readonly results: readonly CommandResult[];
  /** Of the runs that ended a second or more before that one began. */
  readonly earlier: readonly CommandResult[];
}

/** A command that failed. */
export type Failure = CommandResult & { readonly step: CommandStep };

export function failuresOf({ results }: Page): Failure[] {
  return results.filter((result): result is Failure =>
    hasFailed(result) && result.step.kind === "command"
  );
}

/** The name that a failure lacks, if that is of this kind. */
export function missing(
  { problem }: CommandResult,
  kind: string,
): string | undefined {
  return problem?.kind === "missing" && problem.missing.kind === kind
    ? problem.missing.name
    : undefined;
}

/** The options under which a failure's output would match. */
export function remedyOf({ problem }: CommandResult): Remedy {
  return problem && "remedy" in problem && problem.remedy || {};
}

/** What the step's adapter advises for it, given what it lacked. */
export function adviceFor(
  { path, project }: Page,
  step: Step,
  lacked: Pick<Need, "name" | "module"> = {},
): Advice[] {
  const isPrompted = step.kind === "command" && step.opening !== undefined;
  const need = { ...lacked, command: step.text, isPrompted, path, project };
  return step.adapter?.advise?.(need) ?? [];
}

export function callsOf({ effects }: Step): readonly ProgramCall[] {
  return effects?.calls ?? [];
}

export function showsOutput(step: Step): boolean {
  return isExample(step) && step.expected.some((line) => line.trim() !== "");
}

function samplesOf(document: Document, groups: readonly ExampleGroup[]) {
  const blocks = blocksIn(groups);
  const entries = new Map(
    [...entriesOf(groups, document)].map((entry) => [entry.block, entry]),
  );
  const read = new Set(document.steps.flatMap((step) => [
    step.scope.block,
    ...isExample(step) ? [step.slot.block.line] : [],
  ]));
  const samples = new Map<number, Sample>();
  let previous: Sample | undefined;
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "heading") previous = undefined;
    const { around, written, isAdjacent = false } = entries.get(block) ?? {};
    if (block.kind !== "code" || !around) continue;
    const next = blocks[at + 1];
    previous = {
      ...around,
      block,
      text: block.lines.join("\n"),
      previous,
      isAdjacent,
      hasTable: next?.kind === "prose" && next.table !== undefined,
      isRead: read.has(block.line) || written !== undefined,
    };
    if (previous.previous) previous.previous.next = previous;
    samples.set(block.line, previous);
  }
  return samples;
}

/** A document before any run. `top` is the project's folder. */
export function pageOf(
  document: Document,
  top: string,
  project: ProjectFiles,
): Page {
  const path = relative(top, resolve(document.path));
  const start =
    relative(top, document.settings.cwd ?? resolve(top, dirname(path))) || ".";
  const groups = document.format.scan(document.source, document.path);
  const samples = samplesOf(document, groups);
  const unrun = { results: [], earlier: [] };
  return { document, groups, path, start, project, samples, ...unrun };
}

/** Whether its examples stand in the documentation comments of a program. */
export function isSource({ groups }: Page): boolean {
  return groups.some(({ setup }) => setup);
}

/** The marks with which other tools pass over a block. */
export const NOT_TO_RUN = /test="skip"|\b(notest|no[-_]run)\b/;

/** Whether nothing is known of the block, so that an offer may give it a role. */
export function isFree({ isRead, block, text }: Sample): boolean {
  return !isRead && text.trim() !== "" && !block.markup &&
    !isMarkdownTag(block.language) &&
    !NOT_TO_RUN.test(block.info ?? "");
}

export function freeBlocks({ samples }: Page): Sample[] {
  return [...samples.values()].filter(isFree);
}

export function sampleOf({ samples }: Page, step: Step): Sample | undefined {
  return samples.get(step.scope.block);
}

/** How alike two texts are, from 0 to 1, by the words that they share. */
export function likeness(a: string, b: string): number {
  const [first, second] = [a, b].map((text) =>
    new Set(text.match(/\w+|[^\w\s]+/g))
  );
  return [...first].filter((word) => second.has(word)).length /
    Math.max(first.size, second.size, 1);
}
