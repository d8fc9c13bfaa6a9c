/** The steps that a block's roles give it. */
import { isAbsolute, normalize } from "node:path";
import { scriptRunnerFor } from "../../../shells/index.ts";
import { adapterNamed } from "../config/adapters.ts";
import { splitWords } from "../config/directive.ts";
import { withLayer } from "../config/settings.ts";
import { commentsStart } from "../match/observation.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { ScriptRole } from "../model/directive.ts";
import { programRules, readCommands } from "./commands.ts";
import { type BlockContext, faultAt } from "./context.ts";
import { findOpening } from "./prompts.ts";
import type { CommandStep, Draft, Opening, Scope, Step } from "./steps.ts";
import type { Transcripts } from "./transcripts.ts";

const AS_IT_STANDS = {
  match: "exact",
  "exit-codes": "ignore",
  "undocumented-output": "fail",
  replace: [],
  tolerance: {},
} as const;

/** A setup or teardown. One that takes a block is its commands if it has prompts, or else all of it. */
function scriptStep(
  block: CodeBlock,
  { stage, adapter: name, text, endsSession, title }: ScriptRole,
  scope: BlockContext,
): Step {
  const { adapters, entry: { place } } = scope;
  let adapter = name ? adapterNamed(name, adapters, place) : undefined;
  if (text === undefined) {
    const opening = block.isPlainCode ? undefined : findOpening(block, scope);
    adapter ??= opening?.adapter ??
      [...adapters.values()].find((
        { name, tags, isOptIn, extends: parent = name },
      ) => !isOptIn && parent === name && tags?.test(block.language));
    const commands = opening && readCommands(block, opening, scope);
    text = (commands?.map(({ text }) => text) ?? block.lines).join("\n");
  }
  adapter ??= scope.shell;
  const step = { kind: stage, line: block.line, scope, text, adapter };
  return Object.assign(
    step,
    title ? { title, guardsItself: true } : { endsSession },
  );
}

function fileStep(
  { line, rawLines }: Pick<CodeBlock, "line" | "rawLines">,
  path: string,
  place: string,
  scope: Scope,
): Step {
  if (isAbsolute(path) || /^(\.\.?|~)(\/|$)/.test(normalize(path))) {
    const why = "it is not inside the working folder";
    throw faultAt(place, `file=${path} is refused: ${why}`);
  }
  const text = rawLines.map((line) => `${line}\n`).join("");
  return { kind: "file", line, scope, text, path };
}

/** Writes the file that a command shows, from the page, which leaves nothing to compare. */
export function takeShownFile(
  step: Draft<CommandStep>,
  path: string,
  document: string,
): Step {
  const { line, scope, expected, rules, isLastInBlock } = step;
  // Comments that stand apart from the output explain the next command.
  const start = isLastInBlock ? Infinity : commentsStart(expected, rules);
  const gap = expected.findIndex((line, at) => at >= start && !line.trim());
  const end = expected.findLastIndex((line, at) =>
    (gap === -1 || at < gap) && line.trim() !== ""
  );
  step.rules = { ...rules, match: "ignore" };
  step.expected = [];
  step.slot = { ...step.slot, places: [] };
  const settings = withLayer(scope.settings, { "file-base": "shell" });
  const text = { line, rawLines: expected.slice(0, end + 1) };
  return fileStep(text, path, `${document}:${line}`, { ...scope, settings });
}

function sourceStep(
  block: CodeBlock,
  target: string,
  scope: BlockContext,
): Step {
  const { line, lines } = block;
  // Not every format can hold a blank line at the top of a block.
  const start = Math.max(0, lines.findIndex((line) => line.trim() !== ""));
  return {
    kind: "source",
    line,
    scope,
    text: `source=${target}`,
    document: scope.entry.page.path,
    target,
    rules: AS_IT_STANDS,
    expected: lines.slice(start),
    slot: { block, places: [...lines.keys()].slice(start), inputEnd: start },
  };
}

function runStep(block: CodeBlock, scope: BlockContext): Step {
  const { place, written } = scope.entry;
  const { cmd, ext } = scope.directive.program ?? {};
  const runner = scriptRunnerFor(block.language);
  const owner = cmd ? undefined : scope.adapters.get(runner?.adapter ?? "");
  const command = cmd
    ? splitWords(cmd, place)
    : owner?.command ?? runner?.command ?? [];
  const unknown = command.length > 0
    ? undefined
    : `run knows no program for "${block.language}" blocks: add cmd="PROGRAM"`;
  if (unknown && written) throw faultAt(place, unknown);
  if (ext?.includes("/")) {
    throw faultAt(place, `ext=${ext} is not a file name's ending`);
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

/** With no role, a block is a transcript if it has a prompt. */
function usualSteps(
  block: CodeBlock,
  scope: BlockContext,
  transcripts: Transcripts,
): Step[] {
  const { directive: { roles = {}, guard }, entry: { place, written } } = scope;
  const { source, script, file, run, paste } = roles;
  if (source) return [sourceStep(block, source, scope)];
  if (script) return [scriptStep(block, script, scope)];
  const steps: Step[] = [];
  if (file) steps.push(fileStep(block, file, place, scope));
  if (run) steps.push(runStep(block, scope));
  if (steps.length > 0 && !written?.roles?.paste) return steps;
  if (block.mayBeQuoted && !paste) return steps;
  const commands =
    (block.isPlainCode ? undefined : transcripts.read(block, scope)) ??
      (paste ? transcripts.paste(block, paste, scope) : undefined);
  if (commands || !written || guard?.skip) return steps.concat(commands ?? []);
  const cause = paste
    ? "paste knows no interpreter for this block: write paste=ADAPTER"
    : "the block below this directive has no known prompt; add run to run it as a program";
  throw faultAt(place, cause);
}

/** Why the block cannot have all of its roles, if it cannot. */
function conflictIn({ directive, entry }: BlockContext): string | undefined {
  const { cmd, ext } = directive.program ?? {};
  const { script, file, run, source } = directive.roles ?? {};
  if ((cmd || ext) && !run) return "cmd and ext need run";
  if (script && (file || run)) {
    return `a block that a ${script.stage} takes cannot have file= or run too`;
  }
  if (source && (script || file || run || entry.written?.roles?.paste)) {
    return "a block with source= is only compared, so it cannot run or be written to a file too";
  }
}

/** The steps of one code block. Another tool's profile chooses them if nothing of ours is said about it. */
export function blockSteps(
  block: CodeBlock,
  scope: BlockContext,
  transcripts: Transcripts,
): Step[] {
  const { page: { profile }, place, written } = scope.entry;
  const conflict = conflictIn(scope);
  if (conflict) throw faultAt(place, conflict);
  const usual = (opening?: Opening) =>
    opening
      ? readCommands(block, opening, scope)
      : usualSteps(block, scope, transcripts);
  const isOurs = written || scope.rules.length > 0 ||
    scope.directive.roles?.script;
  return profile?.stepsOf && !isOurs
    ? profile.stepsOf(block, scope, usual)
    : usual();
}
