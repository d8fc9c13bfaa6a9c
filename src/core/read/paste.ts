import type {
  Outline,
  ResolvedAdapter,
  ResultLine,
  Statement,
} from "../adapter/adapter.ts";
import type { CodeBlock } from "../model/blocks.ts";
import { dedent } from "../model/source.ts";
import type { Watched } from "../session/driver.ts";
import { rulesFor } from "./commands.ts";
import { resultCommentsIn } from "./result_comments.ts";
import type { CommandStep, Draft, Scope } from "./steps.ts";
import { FAMILIAR_PROMPT } from "../../guess/familiar_prompts.ts";

const STRAY =
  "stands apart from any statement or has a word before its arrow, and is not compared";

/** The last id that was given to a block or a watched line. Pages may share an interpreter. */
let lastId = 0;

/** The lines of a block, with the text of each result cut out; undefined for a line that has nothing else. */
function withoutResults(
  lines: readonly string[],
  results: Iterable<readonly ResultLine[]>,
): (string | undefined)[] {
  const code: (string | undefined)[] = [...lines];
  for (const { at, code: before, closing = "" } of [...results].flat()) {
    code[at] = (before + closing).trimEnd() || undefined;
  }
  return code;
}

/** Warns of each result that is not compared, at the command before it. */
function doubtsAbout(
  strays: readonly number[],
  parts: readonly Statement[],
  { places }: CodeBlock,
): Map<Statement, string> {
  const doubts = new Map<Statement, string>();
  let part = parts.length - 1;
  for (const at of strays.toSorted((a, b) => b - a)) {
    while (part > 0 && parts[part].from > at) part--;
    doubts.set(
      parts[part],
      `the result comment on line ${places[at] + 1} ${STRAY}`,
    );
  }
  return doubts;
}

/**
 * Cuts a block with no prompts into commands. Those with no result comment need only succeed.
 * A result inside a function or a loop is known only once the block has run, so its command comes last.
 */
export function readPasted(
  block: CodeBlock,
  adapter: ResolvedAdapter,
  scope: Scope,
): CommandStep[] {
  const { lines, language: tag, isPlainCode } = block;
  const { paste, semantics } = adapter;
  const whole: Statement[] = [{
    from: Math.max(0, lines.findIndex((line) => line.trim() !== "")),
    to: lines.length,
  }];
  const outline: Outline = paste?.scan(lines, tag) ??
    { statements: whole, comments: [] };
  const { statements, inner = [], faultAt } = outline;
  // What follows a prompt's line would be output, and must not run.
  const hasPrompt = ({ from }: Statement) => FAMILIAR_PROMPT.test(lines[from]);
  if (statements.length === 0 || (!isPlainCode && statements.some(hasPrompt))) {
    return [];
  }
  const takesPlain = scope.settings.results === "plain";
  const pasting = isPlainCode ? undefined : paste;
  const { results, remarks, strays } = resultCommentsIn(
    lines,
    outline,
    pasting,
    takesPlain,
  );
  const code = withoutResults(lines, results.values());
  // A shell goes on after a failure, so each of its commands needs a verdict.
  const parts = results.size > 0 || semantics?.shell ? statements : whole;
  const topLevel = new Set(statements);
  const watched = new Map<Statement, Watched>();
  for (const [statement, shown] of [...results, ...remarks]) {
    const { from, to, isLink } = statement;
    const kind = topLevel.has(statement) ? "top" : isLink ? "link" : "inner";
    const isRemark = remarks.has(statement);
    const switches = adapter.switchesFor?.(shown.map(({ text }) => text));
    watched.set(statement, {
      id: ++lastId,
      from,
      to,
      kind,
      isRemark,
      switches,
    });
  }
  const source = code.join("\n");
  const shared = { id: ++lastId, source, tag, watched: [...watched.values()] };
  const tolerance = paste?.tolerance ?? adapter.tolerance;
  const rules = { ...rulesFor(scope, adapter), tolerance, comment: undefined };
  const doubts = doubtsAbout(strays, parts, block);

  function stepFor(
    statement: Statement,
    mode: CommandStep["mode"],
  ): CommandStep {
    const leads = results.get(statement) ??
      (mode === "inner" && remarks.get(statement) || []);
    const { from, to, output } = statement;
    // Without its results, so that a fix leaves it as it is.
    const own = code.slice(from, to).flatMap((line) => line ?? []);
    const text = (mode === "inner" ? dedent(own) : own).join("\n").trimEnd();
    return {
      kind: "command",
      line: block.places[faultAt ?? from] + 1,
      scope,
      text,
      skipReason: adapter.notation.skipReason?.(text, rules),
      doubt: doubts.get(statement),
      adapter,
      mode,
      pasted: { ...shared, from, to, isLast: statement === parts.at(-1) },
      watchedId: watched.get(statement)?.id,
      rules: leads.length > 0 || (output && !output.isPlain)
        ? { ...rules, tolerance: output?.tolerance ?? tolerance }
        : { ...rules, match: "ignore" },
      expected: leads.map(({ text }) => text),
      slot: { block, places: leads.map(({ at }) => at), inputEnd: to, leads },
    };
  }

  const asInner = (statement: Statement) => stepFor(statement, "inner");
  const remarkSteps = [...remarks.keys()].map(asInner);
  return parts.map((part): CommandStep => {
    const usual = part === parts.at(-1) && !isPlainCode ? "cell" : "script";
    const mode = results.get(part)?.length ? "result" : usual;
    return { ...stepFor(part, mode), remarks: remarkSteps };
  }).concat(inner.filter((each) => results.has(each)).map(asInner));
}

/** Takes skipped statements out of their block, since one may not even parse, and ends it at the last of the others. */
export function cutSkipped(steps: readonly Draft[]): void {
  if (!steps.some(({ skipReason }) => skipReason)) return;
  const commands = steps.filter((step) => step.kind === "command");
  const parts = commands.filter(({ mode }) => mode !== "inner");
  const last = parts.findLast(({ skipReason }) => !skipReason);
  const lines = last?.pasted?.source.split("\n") ?? [];
  for (const { skipReason, pasted } of parts) {
    if (skipReason && pasted) lines.fill("", pasted.from, pasted.to);
  }
  const source = lines.join("\n");
  for (const step of last ? commands : []) {
    step.pasted &&= { ...step.pasted, source, isLast: step === last };
  }
}
