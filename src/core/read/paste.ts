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
import { type ResultComments, resultCommentsIn } from "./result_comments.ts";
import type { CommandStep, Draft, Scope } from "./steps.ts";
import { FAMILIAR_PROMPT } from "../../guess/familiar_prompts.ts";

const NO_RESULTS: ResultComments = {
  results: new Map(),
  remarks: new Map(),
  strays: [],
};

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
  let part = 0;
  return new Map(
    strays.map((at) => {
      while (parts[part + 1]?.from <= at) part++;
      return [
        parts[part],
        `the result comment on line ${
          places[at] + 1
        } stands apart from any statement or has a word before its arrow, and is not compared`,
      ] as const;
    }).reverse(),
  );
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
  const { results, remarks, strays } = paste && !isPlainCode
    ? resultCommentsIn(
      lines,
      outline,
      paste,
      scope.settings.results === "plain",
    )
    : NO_RESULTS;
  const code = withoutResults(lines, results.values());
  // A shell goes on after a failure, so each of its commands needs a verdict.
  const parts = results.size > 0 || semantics?.shell ? statements : whole;
  const nested = inner.filter((statement) => results.has(statement));
  const topLevel = new Set(statements);
  const watched = new Map(
    [...results, ...remarks].map(([statement, shown]): [Statement, Watched] => [
      statement,
      {
        id: ++lastId,
        from: statement.from,
        to: statement.to,
        kind: topLevel.has(statement)
          ? "top"
          : statement.isLink
          ? "link"
          : "inner",
        isRemark: remarks.has(statement),
        switches: adapter.switchesFor?.(shown.map(({ text }) => text)),
      },
    ]),
  );
  const shared = {
    id: ++lastId,
    source: code.join("\n"),
    tag,
    watched: [...watched.values()],
  };
  const { tolerance, ...usual } = rulesFor(scope, adapter);
  const rules = {
    ...usual,
    tolerance: paste?.tolerance ?? tolerance,
    comment: undefined,
  };
  const doubts = doubtsAbout(strays, parts, block);
  const stepFor = (
    statement: Statement,
    mode: CommandStep["mode"],
    leads = results.get(statement) ?? [],
  ): CommandStep => {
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
        ? { ...rules, tolerance: output?.tolerance ?? rules.tolerance }
        : { ...rules, match: "ignore" },
      expected: leads.map(({ text }) => text),
      slot: { block, places: leads.map(({ at }) => at), inputEnd: to, leads },
    };
  };
  const remarkSteps = [...remarks].map(([statement, leads]) =>
    stepFor(statement, "inner", leads)
  );
  const modeOf = (statement: Statement) =>
    results.get(statement)?.length
      ? "result"
      : statement === parts.at(-1) && !isPlainCode
      ? "cell"
      : "script";
  return [
    ...parts.map((part) => ({
      ...stepFor(part, modeOf(part)),
      remarks: remarkSteps,
    })),
    ...nested.map((statement) => stepFor(statement, "inner")),
  ];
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
