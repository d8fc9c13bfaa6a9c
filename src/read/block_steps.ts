import { isAbsolute, normalize } from "node:path";
import { scriptRunnerFor } from "../../shells/scripts.ts";
import { adapterNamed, type Adapters, shellNamed } from "../config/adapters.ts";
import { listOf, type Settings, withLayer } from "../config/settings.ts";
import { RehearseError } from "../model/errors.ts";
import type { CodeBlock } from "../formats/markdown.ts";
import { readCommands } from "./commands.ts";
import {
  type Directive,
  type Script,
  splitWords,
} from "../config/directive.ts";
import { isPlainFence, mdoctestOpening } from "../compat/mdoctest.ts";
import { findOpening, type Readers } from "./prompts.ts";
import type { FileStep, RunStep, Scope, ScriptStep, Step } from "./steps.ts";

/** What a document is read with. */
export interface ReadContext {
  readonly path: string;
  /** The document's lines, as saved. */
  readonly source: readonly string[];
  readonly settings: Settings;
  readonly adapters: Adapters;
}

export const NEVER_RAN = "mdoctest does not run this block";

export function readersFor(
  directive: Directive | undefined,
  context: ReadContext,
): Readers & Scope {
  const { adapters, path } = context;
  const settings = directive
    ? withLayer(context.settings, directive.options)
    : context.settings;
  return {
    adapters,
    settings,
    shell: shellNamed(settings.shell, adapters, directive?.place ?? path),
    isShellChosen: directive?.options.shell !== undefined,
    session: directive?.session ?? "",
    requires: directive?.requires ?? [],
  };
}

function scriptStep(
  script: Script,
  line: number,
  place: string,
  scope: Readers & Scope,
): ScriptStep {
  const adapter = script.adapter
    ? adapterNamed(script.adapter, scope.adapters, place)
    : scope.shell;
  return { kind: script.kind, line, scope, text: script.text, adapter };
}

/** A setup or teardown whose script is in its comment. */
export function inlineScript(
  directive: Directive,
  script: Script,
  line: number,
  context: ReadContext,
): Step {
  const scope = readersFor(directive, context);
  return withSkipPatterns(scriptStep(script, line, directive.place, scope));
}

/** A setup or teardown that takes a block: its commands if it has prompts, or else all of it. */
function adoptedScript(
  block: CodeBlock,
  directive: Directive,
  script: Script,
  scope: Readers & Scope,
): ScriptStep {
  const step = scriptStep(
    { ...script, text: block.lines.join("\n") },
    block.line,
    directive.place,
    scope,
  );
  if (directive.tool === "mdoctest") return step;
  const opening = findOpening(block, scope);
  const implied = opening?.adapter ??
    [...scope.adapters.values()].find(({ scriptLanguages }) =>
      scriptLanguages?.test(block.language)
    );
  return {
    ...step,
    adapter: script.adapter ? step.adapter : implied ?? step.adapter,
    text: opening
      ? readCommands(block, opening, step.scope).map(({ text }) => text).join(
        "\n",
      )
      : step.text,
  };
}

function fileStep(
  block: CodeBlock,
  path: string,
  place: string,
  scope: Scope,
): FileStep {
  if (isAbsolute(path) || /^(\.\.?|~)(\/|$)/.test(normalize(path))) {
    throw new RehearseError(
      `${place}: file=${path} is refused: it is not inside the working folder`,
    );
  }
  return {
    kind: "file",
    line: block.line,
    scope,
    text: block.rawLines.map((line) => `${line}\n`).join(""),
    path,
  };
}

function runStep(
  block: CodeBlock,
  { cmd, ext, place, tool }: Directive,
  scope: Readers & Scope,
): RunStep {
  const runner = scriptRunnerFor(block.language);
  const adapter = cmd ? undefined : scope.adapters.get(runner?.adapter ?? "");
  const command = cmd
    ? splitWords(cmd, place)
    : adapter?.command ?? runner?.command ?? [];
  const unknown = command.length > 0
    ? undefined
    : `run knows no program for "${block.language}" blocks: add cmd="PROGRAM"`;
  const isMdoctest = tool === "mdoctest";
  if (unknown && !isMdoctest) {
    throw new RehearseError(`${place}: ${unknown}`);
  }
  if (ext?.includes("/")) {
    throw new RehearseError(`${place}: ext=${ext} is not a file name's ending`);
  }
  return {
    kind: "run",
    line: block.line,
    // mdoctest's limit for these is fixed.
    scope: isMdoctest
      ? {
        ...scope,
        settings: {
          ...scope.settings,
          timeout: Math.max(60, scope.settings.timeout),
        },
      }
      : scope,
    text: `${block.lines.join("\n")}\n`,
    skipReason: unknown,
    command,
    env: adapter?.env,
    shell: adapter?.conduct?.shell,
    extension: ext?.replace(/^\.?/, ".") ?? runner?.extension ?? ".sh",
  };
}

export function skipped(steps: readonly Step[], skipReason: string): Step[] {
  return steps.map((step) => ({ ...step, skipReason }));
}

function ordinarySteps(
  block: CodeBlock,
  directive: Directive | undefined,
  scope: Readers & Scope,
): Step[] {
  const steps: Step[] = [];
  if (directive?.file) {
    steps.push(fileStep(block, directive.file, directive.place, scope));
  }
  if (directive?.run) steps.push(runStep(block, directive, scope));
  if (steps.length > 0) return steps;
  const opening = findOpening(block, scope);
  if (!opening && directive?.tool === "rehearse" && !directive.skip) {
    throw new RehearseError(
      `${directive.place}: the block below this directive has no known prompt; add run to run it as a program`,
    );
  }
  return opening ? readCommands(block, opening, scope) : [];
}

function mdoctestSteps(
  block: CodeBlock,
  directive: Directive | undefined,
  scope: Readers & Scope,
  source: readonly string[],
): Step[] {
  if (isPlainFence(block, source)) {
    const isRun = directive?.run === true;
    const opening = mdoctestOpening(block, source, { ...scope, isRun });
    if (opening) return readCommands(block, opening, scope);
    if (isRun) return ordinarySteps(block, directive, scope);
  }
  return skipped(ordinarySteps(block, directive, scope), NEVER_RAN);
}

function skipPatternIn(
  { kind, text }: Step,
  patterns: readonly string[],
): string | undefined {
  return kind === "file"
    ? undefined
    : patterns.find((source) => new RegExp(source, "m").test(text));
}

function withSkipPatterns(step: Step): Step {
  const pattern = skipPatternIn(step, step.scope.settings.skip);
  return pattern === undefined
    ? step
    : { ...step, skipReason: `matches the skip pattern ${pattern}` };
}

/** `skip="too slow"` reads like a reason, and would otherwise let the block run. */
function requireSkipsToMatch(
  { options, place }: Directive,
  steps: readonly Step[],
): void {
  for (const pattern of listOf(options.skip)) {
    if (steps.some((step) => skipPatternIn(step, [pattern]))) continue;
    throw new RehearseError(
      `${place}: skip=${pattern} matches no command of its block; to skip all of it, write skip reason="..."`,
    );
  }
}

/** The steps of one code block, under the directive above it. */
export function blockSteps(
  block: CodeBlock,
  directive: Directive | undefined,
  context: ReadContext,
): Step[] {
  if (directive && !directive.run && (directive.cmd || directive.ext)) {
    throw new RehearseError(`${directive.place}: cmd and ext need run`);
  }
  if (directive?.script && (directive.file || directive.run)) {
    throw new RehearseError(
      `${directive.place}: a block that a ${directive.script.kind} takes cannot have file= or run too`,
    );
  }
  const scope = readersFor(directive, context);
  const steps = directive?.script
    ? [adoptedScript(block, directive, directive.script, scope)]
    : scope.settings.compat && directive?.tool !== "rehearse"
    ? mdoctestSteps(block, directive, scope, context.source)
    : ordinarySteps(block, directive, scope);
  if (directive && !directive.skip) requireSkipsToMatch(directive, steps);
  return directive?.skip
    ? skipped(steps, directive.reason ?? "marked skip")
    : steps.map(withSkipPatterns);
}
