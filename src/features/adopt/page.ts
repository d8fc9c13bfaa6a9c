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
import type { Remedy } from "../../core/model/problem.ts";
import { entriesOf } from "../../core/read/entries.ts";
import type { Document } from "../../core/read/read.ts";
import { type Example, isExample, type Step } from "../../core/read/steps.ts";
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
  hasTable?: boolean;
  /** Whether it runs, or is compared, with no offer. */
  readonly isRead: boolean;
  /** Whether nothing is known of it, so that an offer may give it a role. */
  readonly isFree: boolean;
}

/** A command that failed. */
export interface Failure extends CommandResult {
  readonly step: Example & { kind: "command" };
  /** The name of what it lacks, under its kind, such as `file` or `program`. */
  readonly lacks: Readonly<Record<string, string | undefined>>;
  /** The options under which its output would match. */
  readonly remedy: Remedy;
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
  /** Whether its examples stand in the documentation comments of a program. */
  readonly isSource: boolean;
  /** By the line that each opens on. */
  readonly samples: ReadonlyMap<number, Sample>;
  readonly freeBlocks: readonly Sample[];
  /** Of its latest run. */
  readonly results: readonly CommandResult[];
  readonly failures: readonly Failure[];
  /** Of the runs that ended a second or more before that one began. */
  readonly earlier: readonly CommandResult[];
}

/** The marks with which other tools pass over a block. */
export const NOT_TO_RUN = /test="skip"|\b(notest|no[-_]run)\b/;

function samplesOf(document: Document, groups: readonly ExampleGroup[]) {
  const entries = new Map(
    [...entriesOf(groups, document)].map((entry) => [entry.block, entry]),
  );
  const read = new Set(document.steps.flatMap((step) => [
    step.scope.block,
    ...isExample(step) ? [step.slot.block.line] : [],
  ]));
  const samples = new Map<number, Sample>();
  let previous: Sample | undefined;
  for (const block of blocksIn(groups)) {
    if (block.kind === "heading") previous = undefined;
    if (previous && block.kind === "prose") previous.hasTable ??= !!block.table;
    const { around, written, isAdjacent = false } = entries.get(block) ?? {};
    if (block.kind !== "code" || !around) continue;
    const text = block.lines.join("\n");
    const isRead = read.has(block.line) || written !== undefined;
    const isFree = !isRead && text.trim() !== "" && !block.markup &&
      !isMarkdownTag(block.language) && !NOT_TO_RUN.test(block.info ?? "");
    previous = { ...around, block, text, previous, isAdjacent, isRead, isFree };
    if (previous.previous) previous.previous.next = previous;
    samples.set(block.line, previous);
  }
  return samples;
}

/** A document before any run. `top` is the project's folder. */
export function pageOf(document: Document, top: string, project: ProjectFiles) {
  const path = relative(top, resolve(document.path));
  const start =
    relative(top, document.settings.cwd ?? resolve(top, dirname(path))) || ".";
  const groups = document.format.scan(document.source, document.path);
  const isSource = groups.some(({ setup }) => setup);
  const samples = samplesOf(document, groups);
  const freeBlocks = [...samples.values()].filter(({ isFree }) => isFree);
  const place = { path, start, project };
  return withResults({
    ...place,
    document,
    groups,
    isSource,
    samples,
    freeBlocks,
  });
}

export function withResults(
  page: Omit<Page, "results" | "failures" | "earlier">,
  results: Page["results"] = [],
  earlier: Page["earlier"] = [],
): Page {
  const failures = results.filter(hasFailed).flatMap((result) => {
    const { step, problem } = result;
    const { missing } = problem?.kind === "missing" ? problem : {};
    const lacks = missing ? { [missing.kind]: missing.name } : {};
    const remedy = problem && "remedy" in problem && problem.remedy || {};
    return step.kind === "command" ? { ...result, step, lacks, remedy } : [];
  });
  return { ...page, results, failures, earlier };
}

/** What the step's adapter advises for it, given what it lacked. */
export function adviceFor(
  { path, project }: Page,
  step: Step,
  lacks: Pick<Need, "name" | "module"> = {},
): Advice[] {
  const isPrompted = step.kind === "command" && step.opening !== undefined;
  const need = { ...lacks, command: step.text, isPrompted, path, project };
  return step.adapter?.advise?.(need) ?? [];
}

/** The words of each program that the step calls. */
export function callsOf({ effects }: Step): (readonly string[])[] {
  return effects?.calls?.map(({ words }) => words) ?? [];
}

export function showsOutput(step: Step): boolean {
  return isExample(step) && step.expected.some((line) => line.trim() !== "");
}

export function sampleOf({ samples }: Page, step: Step): Sample | undefined {
  return samples.get(step.scope.block);
}
