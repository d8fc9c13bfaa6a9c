import { CONSOLE_TAG, SHELL_TAG } from "../../../shells/index.ts";
import type {
  Outline,
  ResolvedAdapter,
  ResultLine,
  Statement,
} from "../adapter/adapter.ts";
import type { CodeBlock } from "../model/blocks.ts";
import { dedent } from "../model/source.ts";
import { rulesFor } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { shellFor } from "./prompts.ts";
import { type ResultComments, resultCommentsIn } from "./result_comments.ts";
import type { CommandStep, Scope } from "./steps.ts";
import { FAMILIAR_PROMPT } from "./unread.ts";

const NO_RESULTS: ResultComments = {
  results: new Map(),
  remarks: new Map(),
  strays: [],
};

/** The adapter that takes promptless blocks with this tag. One that `use` names comes first. */
export function pasteAdapterFor(
  tag: string,
  scope: BlockContext,
): ResolvedAdapter | undefined {
  const all = [...scope.adapters.values()];
  const named = all.find(({ languages }) => languages?.includes(tag));
  if (tag === "" || SHELL_TAG.test(tag) || CONSOLE_TAG.test(tag)) {
    // csh and fish would only be misread by the page's shell.
    return named && !scope.isShellChosen
      ? named
      : /^(t?c|fi)sh$/.test(tag)
      ? undefined
      : shellFor(tag, scope);
  }
  const takers = all.filter(({ tags }) => tags?.test(tag));
  return named ??
    takers.find(({ name }) => scope.settings.use.includes(name)) ??
    takers.find(({ isOptIn }) => !isOptIn) ?? takers[0];
}

/** A statement's text without its results, so that a fix leaves it as it is. */
function textOf(
  { from, to }: Statement,
  lines: readonly string[],
  results: ReadonlyMap<number, ResultLine>,
): string {
  return lines.slice(from, to).flatMap((line, offset) => {
    const result = results.get(from + offset);
    const before = result && (result.code + (result.closing ?? "")).trimEnd();
    return before === "" ? [] : before ?? line;
  }).join("\n").trimEnd();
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
        } stands apart from any statement, and is not compared`,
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
  isPlainCode: boolean,
): CommandStep[] {
  const { lines, language: tag } = block;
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
  const byLine = new Map(
    [...results.values()].flat().map((line) => [line.at, line]),
  );
  // A shell goes on after a failure, so each of its commands needs a verdict.
  const parts = results.size > 0 || semantics?.shell ? statements : whole;
  const nested = inner.filter((statement) => results.has(statement));
  const shared = {
    source: lines.join("\n"),
    tag,
    watched: [
      ...nested.map((statement) =>
        [statement, results.get(statement) ?? []] as const
      ),
      ...remarks,
    ].map(([statement, shown]) => ({
      from: statement.from,
      to: statement.to,
      shown: shown.map(({ text }) => text),
      isRemark: remarks.has(statement),
    })),
  };
  const { tolerance, ...usual } = rulesFor(scope, adapter);
  const rules = {
    ...usual,
    tolerance: paste?.tolerance ?? tolerance,
    comment: undefined,
  };
  const doubts = doubtsAbout(strays, parts, block);
  return [...parts, ...nested].map((statement, index) => {
    const { from, to } = statement;
    const leads = results.get(statement) ?? [];
    const [isInner, isLast] = [
      index >= parts.length,
      index === parts.length - 1,
    ];
    const text = textOf(statement, lines, byLine);
    return {
      kind: "command",
      line: block.places[faultAt ?? from] + 1,
      scope,
      text: isInner ? dedent(text.split("\n")).join("\n") : text,
      skipReason: adapter.notation.skipReason?.(text, rules),
      doubt: doubts.get(statement),
      adapter,
      mode: isInner
        ? "inner"
        : leads.length > 0
        ? "result"
        : isLast && !isPlainCode
        ? "cell"
        : "script",
      pasted: { ...shared, from, to, isLast },
      rules: leads.length > 0 || (statement.output && !statement.output.isPlain)
        ? {
          ...rules,
          tolerance: statement.output?.tolerance ?? rules.tolerance,
        }
        : { ...rules, match: "ignore" },
      expected: leads.map(({ text }) => text),
      slot: { block, places: leads.map(({ at }) => at), inputEnd: to, leads },
    };
  });
}
