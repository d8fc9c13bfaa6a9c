import { isAbsolute, normalize } from "node:path";
import { scriptRunnerFor } from "../../../shells/index.ts";
import { adapterNamed } from "../config/adapters.ts";
import { splitWords } from "../config/directive.ts";
import { listOf, type Settings, withLayer } from "../config/settings.ts";
import { commentsStart } from "../match/observation.ts";
import { search } from "../match/user_pattern.ts";
import type { CodeBlock, GroupSetup } from "../model/blocks.ts";
import type { Directive, Guard, ScriptRole } from "../model/directive.ts";
import { RehearseError } from "../model/errors.ts";
import { programRules, readCommands, rulesFor } from "./commands.ts";
import {
  type BlockContext,
  blockContextOf,
  type ReadContext,
} from "./context.ts";
import type { PageEntry } from "./entries.ts";
import { underMarks } from "./marks.ts";
import { findOpening } from "./prompts.ts";
import {
  type CommandStep,
  type Condition,
  type FileStep,
  type Opening,
  type RunStep,
  runsText,
  type Scope,
  type ScriptStep,
  type SourceStep,
  type Step,
} from "./steps.ts";
import { pasteReader, type Transcripts } from "./transcripts.ts";

/** A setup or teardown. One that takes a block is its commands if it has prompts, or else all of it. */
export function scriptStep(
  { stage, adapter: name, text, endsSession }: ScriptRole,
  scope: BlockContext,
): ScriptStep {
  const { block, place } = scope.entry;
  const named = name ? adapterNamed(name, scope.adapters, place) : undefined;
  const step = { kind: stage, endsSession, line: block.line, scope };
  if (text !== undefined || block.kind !== "code") {
    return { ...step, adapter: named ?? scope.shell, text: text ?? "" };
  }
  const opening = block.isPlainCode ? undefined : findOpening(block, scope);
  const implied = opening?.adapter ??
    [...scope.adapters.values()].find((
      { name, tags, isOptIn, extends: parent = name },
    ) => !isOptIn && parent === name && tags?.test(block.language));
  const lines = opening
    ? readCommands(block, opening, scope).map(({ text }) => text)
    : block.lines;
  const adapter = named ?? implied ?? scope.shell;
  return { ...step, adapter, text: lines.join("\n") };
}

/** The setup of the group that `first` opens. No rule, directive or skip pattern is meant for it. */
export function groupSetupStep(
  { line, adapter, session, text, title }: GroupSetup,
  first: PageEntry,
  context: ReadContext,
): ScriptStep {
  const block = { ...first.block, line };
  const entry = { ...first, block, directive: { session }, rules: [] };
  const script = { stage: "setup", adapter, text } as const;
  const step = scriptStep(script, blockContextOf(entry, context));
  return { ...step, title, guardsItself: true };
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

function runStep(block: CodeBlock, scope: BlockContext): RunStep {
  const { directive, place, written } = scope.entry;
  const { cmd, ext } = directive.program ?? {};
  const runner = scriptRunnerFor(block.language);
  const owner = cmd ? undefined : scope.adapters.get(runner?.adapter ?? "");
  const command = cmd
    ? splitWords(cmd, place)
    : owner?.command ?? runner?.command ?? [];
  const unknown = command.length > 0
    ? undefined
    : `run knows no program for "${block.language}" blocks: add cmd="PROGRAM"`;
  if (unknown && written) {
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

/** The steps that a block's roles give it. With none, it is a transcript if it has a prompt. */
function usualSteps(
  block: CodeBlock,
  scope: BlockContext,
  transcripts: Transcripts,
): Step[] {
  const { directive, place, written } = scope.entry;
  const { script, file, run, paste } = directive.roles ?? {};
  if (script) return [scriptStep(script, scope)];
  const steps: Step[] = [];
  if (file) steps.push(fileStep(block, file, place, scope));
  if (run) steps.push(runStep(block, scope));
  if (steps.length > 0 && !written?.roles?.paste) return steps;
  if (block.mayBeQuoted && !paste) return steps;
  const commands =
    (block.isPlainCode ? undefined : transcripts.read(block, scope)) ??
      (paste ? transcripts.paste(block, paste, scope) : undefined);
  if (!commands && written && !directive.guard?.skip) {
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
  { retry, background }: Directive["waiting"] = {},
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

/** The conditions of a guard. `adapter` tests its `unless`. */
function conditionsOf(
  guard: Guard,
  line: number,
  scope: Scope,
  adapter?: Step["adapter"],
): Condition[] {
  const kinds = [["if", scope.shell], ["unless", adapter]] as const;
  return kinds.flatMap(([kind, adapter]) => {
    const text = guard[kind];
    return text && adapter ? [{ kind, line, scope, text, adapter }] : [];
  });
}

function skipPatternIn(
  step: Step,
  patterns: Settings["skip"],
): string | undefined {
  return patterns.length === 0 || !runsText(step)
    ? undefined
    : patterns.filter((each) => typeof each === "string").find((source) =>
      search(new RegExp(source, "m"), step.text, "skip")
    );
}

/** Skips the step if its directive says so, or if a skip pattern matches it. */
export function withSkips(step: Step, { directive, rules }: PageEntry): Step {
  const { skip, reason: skipReason = "marked skip" } = directive.guard ?? {};
  if (skip) return { ...step, scope: { ...step.scope, rules }, skipReason };
  if (step.skipReason) return step;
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
  entry: PageEntry,
  ofBlock: Directive,
  context: ReadContext,
): Step {
  const { directive: own, place } = entry;
  /** What the command's rules say, and its block's do not. */
  function added<Value>(part: (directive: Directive) => Value) {
    return part(own) === part(ofBlock) ? undefined : part(own);
  }
  const scope = {
    ...blockContextOf(entry, context),
    session: added(({ session }) => session) ?? step.scope.session,
  };
  const test = added(({ guard }) => guard?.if);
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
    showsFile: added((each) => each.roles?.file),
    conditions: test ? conditionsOf({ if: test }, step.line, scope) : undefined,
  };
  if (own.guard?.skip) return command;
  const background = added(({ waiting }) => waiting?.background);
  return withWaiting([command], { ...own.waiting, background }, place)[0];
}

/** Why the block cannot have all of its roles, if it cannot. */
function conflictIn({ directive, written }: PageEntry): string | undefined {
  const { cmd, ext } = directive.program ?? {};
  const { script, file, run, source } = directive.roles ?? {};
  if ((cmd || ext) && !run) return "cmd and ext need run";
  if (script && (file || run)) {
    return `a block that a ${script.stage} takes cannot have file= or run too`;
  }
  return source && (script || file || run || written?.roles?.paste)
    ? "a block with source= is only compared, so it cannot run or be written to a file too"
    : undefined;
}

/** The steps of one code block, under its directive. */
export function blockSteps(
  block: CodeBlock,
  scope: BlockContext,
  context: ReadContext,
  transcripts: Transcripts,
): Step[] {
  const { entry } = scope;
  const { directive, place, written, rules } = entry;
  const { guard = {} } = directive;
  const conflict = conflictIn(entry);
  if (conflict) throw new RehearseError(`${place}: ${conflict}`);
  const { source, script } = directive.roles ?? {};
  const usual = (opening?: Opening) =>
    source
      ? [sourceStep(block, source, context.path, scope)]
      : opening
      ? readCommands(block, opening, scope)
      : usualSteps(block, scope, transcripts);
  const isOurs = written || rules.length > 0 || script;
  const steps = context.profile?.stepsOf && !isOurs
    ? context.profile.stepsOf(block, scope, context.source, usual)
    : usual();
  // `skip="too slow"` reads like a reason, and would otherwise let the block run.
  for (const pattern of listOf(written?.options?.skip)) {
    if (guard.skip || written?.guard?.skip === false) break;
    if (steps.some((step) => skipPatternIn(step, [pattern]))) continue;
    throw new RehearseError(
      `${place}: skip=${pattern} matches no command of its block; to skip all of it, write skip reason="..."`,
    );
  }
  const waiting = guard.skip
    ? steps
    : withWaiting(steps, directive.waiting, place);
  const directed = waiting.map((step) => {
    const own = runsText(step) ? entry.entryFor?.(step.text) : undefined;
    if (own && step.kind === "command") {
      return withSkips(selected(step, own, directive, context), own);
    }
    // A program or a script runs whole, so one forbidden command skips all of it.
    return withSkips(step, own?.directive.guard?.skip ? own : entry);
  });
  const all = underMarks(directed, block, guard, scope);
  const marked = pasteReader?.withoutSkipped(all) ?? all;
  const first = marked.find(({ skipReason }) => !skipReason);
  const shared = conditionsOf(guard, block.line, scope, first?.adapter);
  return marked.map((step) =>
    step.skipReason || shared.length === 0
      ? step
      : { ...step, conditions: [...shared, ...step.conditions ?? []] }
  );
}
