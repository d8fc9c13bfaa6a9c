import { isAbsolute, normalize } from "node:path";
import { scriptRunnerFor } from "../../../shells/index.ts";
import { adapterNamed } from "../config/adapters.ts";
import { splitWords } from "../config/directive.ts";
import { listOf, type Settings, withLayer } from "../config/settings.ts";
import { commentsStart } from "../match/observation.ts";
import { search } from "../match/user_pattern.ts";
import type { CodeBlock, Directive, TextBlock } from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import { programRules, readCommands, rulesFor } from "./commands.ts";
import {
  type BlockContext,
  blockContextOf,
  type ReadContext,
} from "./context.ts";
import type { Entry } from "./entries.ts";
import { underMarks } from "./marks.ts";
import { findOpening, type Opening } from "./prompts.ts";
import {
  type CommandStep,
  type FileStep,
  type RunStep,
  runsText,
  type Scope,
  type ScriptStep,
  skipped,
  type SourceStep,
  type Step,
} from "./steps.ts";
import type { Transcripts } from "./transcripts.ts";

/** A setup or teardown. One that takes a block is its commands if it has prompts, or else all of it. */
export function scriptStep(
  { adapter: name, text, ...rest }: NonNullable<
    Directive["script"]
  >,
  block: CodeBlock | TextBlock,
  place: string,
  scope: BlockContext,
  isPlainCode = false,
): ScriptStep {
  const named = name ? adapterNamed(name, scope.adapters, place) : undefined;
  const step = {
    ...rest,
    line: block.line,
    scope,
    adapter: named ?? scope.shell,
  };
  if (text !== undefined || block.kind !== "code") {
    return { ...step, text: text ?? "" };
  }
  const opening = isPlainCode ? undefined : findOpening(block, scope);
  const implied = opening?.adapter ??
    [...scope.adapters.values()].find((
      { name, tags, isOptIn, extends: parent = name },
    ) => !isOptIn && parent === name && tags?.test(block.language));
  const lines = opening
    ? readCommands(block, opening, scope).map(({ text }) => text)
    : block.lines;
  return {
    ...step,
    adapter: named ?? implied ?? scope.shell,
    text: lines.join("\n"),
  };
}

function fileStep(
  { line, rawLines }: Pick<CodeBlock, "line" | "rawLines">,
  path: string,
  place: string,
  scope: Scope,
): FileStep {
  if (isAbsolute(path) || /^(\.\.?|~)(\/|$)/.test(normalize(path))) {
    throw new RehearseError(
      `${place}: file=${path} is refused: it is not inside the working folder`,
    );
  }
  const text = rawLines.map((line) => `${line}\n`).join("");
  return { kind: "file", line, scope, text, path };
}

function sourceStep(
  block: CodeBlock,
  target: string,
  document: string,
  scope: Scope,
): SourceStep {
  // Not every format can hold a blank line at the top of a block.
  const start = Math.max(
    0,
    block.lines.findIndex((line) => line.trim() !== ""),
  );
  return {
    kind: "source",
    line: block.line,
    scope,
    text: `source=${target}`,
    document,
    target,
    rules: {
      match: "exact",
      "exit-codes": "ignore",
      "undocumented-output": "fail",
      replace: [],
      tolerance: {},
    },
    expected: block.lines.slice(start),
    slot: {
      block,
      places: [...block.lines.keys()].slice(start),
      inputEnd: start,
    },
  };
}

function runStep(
  block: CodeBlock,
  directive: Directive,
  place: string,
  scope: BlockContext,
): RunStep {
  const { cmd, ext } = directive;
  const runner = scriptRunnerFor(block.language);
  const owner = cmd ? undefined : scope.adapters.get(runner?.adapter ?? "");
  const command = cmd
    ? splitWords(cmd, place)
    : owner?.command ?? runner?.command ?? [];
  const unknown = command.length > 0
    ? undefined
    : `run knows no program for "${block.language}" blocks: add cmd="PROGRAM"`;
  if (unknown && directive.place) {
    throw new RehearseError(`${place}: ${unknown}`);
  }
  if (ext?.includes("/")) {
    throw new RehearseError(`${place}: ext=${ext} is not a file name's ending`);
  }
  return {
    kind: "run",
    line: block.line,
    scope,
    text: `${block.lines.join("\n")}\n`,
    skipReason: unknown,
    rules: { ...programRules(scope), match: "ignore" },
    expected: [],
    slot: { block, places: [], inputEnd: block.lines.length },
    command,
    owner,
    extension: ext?.replace(/^\.?/, ".") ?? runner?.extension ?? ".sh",
  };
}

function usualSteps(
  block: CodeBlock,
  directive: Directive,
  place: string,
  scope: BlockContext,
  transcripts: Transcripts,
): Step[] {
  const { script, file, run, paste, skip, isPlainCode } = directive;
  if (script) return [scriptStep(script, block, place, scope, isPlainCode)];
  const steps: Step[] = [];
  if (file) steps.push(fileStep(block, file, place, scope));
  if (run) steps.push(runStep(block, directive, place, scope));
  if (steps.length > 0 && !(paste && directive.place)) return steps;
  if (directive.mayBeQuoted && !paste) return steps;
  const commands = (isPlainCode ? undefined : transcripts.read(block, scope)) ??
    (paste ? transcripts.paste(block, directive, place, scope) : undefined);
  if (!commands && directive.place && !skip) {
    throw new RehearseError(
      paste
        ? `${place}: paste knows no interpreter for this block: write paste=ADAPTER`
        : `${place}: the block below this directive has no known prompt; add run to run it as a program`,
    );
  }
  return [...steps, ...commands ?? []];
}

/** Gives the commands of a block its `retry` and `background`. */
function withWaiting(
  steps: Step[],
  { retry, background }: Directive,
  place: string,
): Step[] {
  if (!retry && !background) return steps;
  const last = steps.at(-1);
  if (
    last && background &&
    !(last.kind === "command" && last.adapter.semantics?.shell)
  ) {
    throw new RehearseError(
      `${place}: background needs a block that ends in a shell command`,
    );
  }
  return steps.map((step) => {
    if (step.kind !== "command") return step;
    return background && step === last
      ? { ...step, staysRunning: true }
      : { ...step, retry };
  });
}

/** Gives the steps of a block its `if` and `unless`. */
function withConditions(
  steps: Step[],
  directive: Directive,
  scope: Scope,
): Step[] {
  if (!directive.if && !directive.unless) return steps;
  const first = steps.find(({ skipReason }) => !skipReason);
  const kinds = [["if", scope.shell], ["unless", first?.adapter]] as const;
  const conditions = kinds.flatMap(([kind, adapter]) => {
    const text = directive[kind];
    return text && adapter
      ? [{ kind, line: scope.block, scope, text, adapter }]
      : [];
  });
  return steps.map((step) =>
    step.skipReason
      ? step
      : { ...step, conditions: [...conditions, ...step.conditions ?? []] }
  );
}

function skipPatternIn(
  step: Step,
  patterns: Settings["skip"],
): string | undefined {
  return !runsText(step)
    ? undefined
    : patterns.filter((each) => typeof each === "string").find((source) =>
      search(new RegExp(source, "m"), step.text, "skip")
    );
}

export function withSkipPatterns(step: Step): Step {
  if (step.skipReason || (step.kind === "setup" && step.isPrelude)) return step;
  const pattern = skipPatternIn(step, step.scope.settings.skip);
  return pattern === undefined
    ? step
    : { ...step, skipReason: `matches the skip pattern ${pattern}` };
}

/** Its output, less the comments that stand apart from it and explain the next command. */
function shownText({ expected, rules, isLastInBlock }: CommandStep): string[] {
  const start = isLastInBlock
    ? expected.length
    : commentsStart(expected, rules);
  const gap = expected.findIndex((line, at) => at >= start && !line.trim());
  return expected.slice(0, gap === -1 ? undefined : gap);
}

/** Writes the file that a command shows, from the page, which leaves nothing to compare. */
export function withShownFile(step: Step, document: string): Step[] {
  if (step.kind !== "command" || !step.showsFile || step.skipReason) {
    return [step];
  }
  const { line, scope, rules, slot, showsFile: path } = step;
  const expected = shownText(step);
  const place = `${document}:${line}`;
  const end = expected.findLastIndex((line) => line.trim() !== "") + 1;
  const settings = withLayer(scope.settings, { "file-base": "shell" });
  const text = { line, rawLines: expected.slice(0, end) };
  return [fileStep(text, path, place, { ...scope, settings }), {
    ...step,
    rules: { ...rules, match: "ignore" },
    expected: [],
    slot: { ...slot, places: [] },
  }];
}

/** A command under a directive of its own, which differs from that of its block. */
function selected(
  step: CommandStep,
  own: Directive,
  ofBlock: Directive,
  place: string,
  context: ReadContext,
): Step[] {
  const { session, ...rest } = blockContextOf(step.scope.block, own, context);
  const isOwn = (name: keyof Directive) => own[name] !== ofBlock[name];
  const scope = { ...step.scope, ...rest, ...isOwn("session") && { session } };
  const { comment, tolerance, match } = step.rules;
  const command: CommandStep = {
    ...step,
    scope,
    rules: {
      ...rulesFor(scope, step.adapter),
      comment,
      tolerance,
      // A pasted statement with no result has nothing to match.
      ...match !== step.scope.settings.match && { match },
    },
    showsFile: isOwn("file") ? own.file : undefined,
    conditions: own.if && isOwn("if")
      ? [{
        kind: "if",
        line: step.line,
        scope,
        text: own.if,
        adapter: scope.shell,
      }]
      : undefined,
  };
  const background = own.background && isOwn("background");
  return own.skip
    ? skipped([command], own.reason ?? "marked skip")
    : withWaiting([command], { retry: own.retry, background }, place);
}

/** Ends a pasted block at the last of its statements that is not skipped. */
function withEnd(steps: Step[]): Step[] {
  const at = steps.findLastIndex((step) =>
    step.kind === "command" && step.mode !== "inner" && !step.skipReason
  );
  const last = steps[at];
  return last?.kind === "command" && last.pasted && !last.pasted.isLast
    ? steps.with(at, { ...last, pasted: { ...last.pasted, isLast: true } })
    : steps;
}

/** The steps of one code block, under its directive. */
export function blockSteps(
  block: CodeBlock,
  { directive, directiveFor, written }: Entry,
  context: ReadContext,
  transcripts: Transcripts,
): Step[] {
  const {
    script,
    file,
    run,
    cmd,
    ext,
    place = `${context.path}:${block.line}`,
  } = directive;
  const fault = (cause: string) => new RehearseError(`${place}: ${cause}`);
  if (!run && (cmd || ext)) throw fault("cmd and ext need run");
  if (script && (file || run)) {
    throw fault(
      `a block that a ${script.kind} takes cannot have file= or run too`,
    );
  }
  const scope = blockContextOf(block.line, directive, context);
  const { source } = directive;
  if (source && (script || file || run || (written?.source && written.paste))) {
    throw fault(
      "a block with source= is only compared, so it cannot run or be written to a file too",
    );
  }
  const usual = (opening?: Opening) =>
    source
      ? [sourceStep(block, source, context.path, scope)]
      : opening
      ? readCommands(block, opening, scope)
      : usualSteps(block, directive, place, scope, transcripts);
  const steps =
    context.profile && !directive.place && !directive.rules?.length && !script
      ? context.profile.stepsOf(block, scope, context.source, usual)
      : usual();
  // `skip="too slow"` reads like a reason, and would otherwise let the block run.
  for (const pattern of listOf(written?.options?.skip)) {
    if (directive.skip || written?.skip === false) break;
    if (steps.some((step) => skipPatternIn(step, [pattern]))) continue;
    throw fault(
      `skip=${pattern} matches no command of its block; to skip all of it, write skip reason="..."`,
    );
  }
  const waiting = directive.skip ? steps : withWaiting(steps, directive, place);
  const directed = waiting.flatMap((step) => {
    const own = runsText(step) ? directiveFor?.(step.text) : undefined;
    if (own && step.kind === "command") {
      return selected(step, own, directive, place, context);
    }
    // A program or a script runs whole, so one forbidden command skips all of it.
    const skipping = [own, directive].find((each) => each?.skip);
    if (!skipping) return step;
    const scope = { ...step.scope, rules: skipping.rules ?? [] };
    return skipped([{ ...step, scope }], skipping.reason ?? "marked skip");
  });
  const marked = underMarks(
    directed.map(withSkipPatterns),
    block,
    directive,
    scope,
  );
  return withConditions(withEnd(marked), directive, scope);
}
