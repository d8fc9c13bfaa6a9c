import { CONSOLE_TAG, SHELL_TAG } from "../../shells/index.ts";
import type { Pasting, ResolvedAdapter } from "../adapter/adapter.ts";
import type { CodeBlock } from "../model/blocks.ts";
import { rulesFor } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { shellFor } from "./prompts.ts";
import type { CommandStep, Scope } from "./steps.ts";
import { FAMILIAR_PROMPT } from "./unread.ts";

/** `#> 3`, `# => 3` or `// -> 3`, after the comment's mark. */
const RESULT_ARROW = /^ *[=-]?>(?: |$)/;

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

interface Result {
  readonly code: string;
  readonly mark: string;
  readonly text: string;
}

/** The result comments of a block, by the places of their lines. */
function resultsIn(
  lines: readonly string[],
  { commentMark }: Pasting,
  comments: ReturnType<Pasting["scan"]>["comments"],
): Map<number, Result> {
  const results = new Map<number, Result>();
  for (const { line, column } of comments) {
    const rest = lines[line].slice(column + commentMark.length);
    const arrow = lines[line].startsWith(commentMark, column) &&
      RESULT_ARROW.exec(rest)?.[0];
    if (!arrow) continue;
    const mark = commentMark + arrow.trimEnd();
    results.set(line, {
      code: lines[line].slice(0, column),
      mark,
      text: rest.slice(arrow.length),
    });
  }
  return results;
}

/** Cuts a block with no prompts into commands. Those with no result comment need only succeed. */
export function readPasted(
  block: CodeBlock,
  adapter: ResolvedAdapter,
  scope: Scope,
  showsValues: boolean,
): CommandStep[] {
  const { lines } = block;
  const { paste, semantics } = adapter;
  const whole = [{
    from: Math.max(0, lines.findIndex((line) => line.trim() !== "")),
    to: lines.length,
  }];
  const { statements, comments } = paste?.scan(lines) ??
    { statements: whole, comments: [] };
  // What follows a prompt's line would be output, and must not run.
  if (
    statements.length === 0 ||
    statements.some(({ from }) => FAMILIAR_PROMPT.test(lines[from]))
  ) return [];
  const results = paste && showsValues
    ? resultsIn(lines, paste, comments)
    : new Map<number, Result>();
  const isComment = new Set(
    comments.filter(({ line, column }) => !lines[line].slice(0, column).trim())
      .map(({ line }) => line),
  );
  // A shell goes on after a failure, so each of its commands needs a verdict.
  const parts = results.size > 0 || semantics?.shell ? statements : whole;
  const rules = { ...rulesFor(scope, adapter), comment: undefined };
  return parts.map(({ from, to }, index) => {
    let end = to;
    while (isComment.has(end) && end !== parts[index + 1]?.from) end++;
    const own = Array.from({ length: end - from }, (_, at) => from + at);
    // Where statements share a line, its comment belongs to the last.
    const places = own.filter((at) =>
      results.has(at) && at !== parts[index + 1]?.from
    );
    const leads = places.flatMap((at) => results.get(at) ?? []);
    const code = own.slice(0, to - from).flatMap((at) => {
      const before = results.get(at)?.code.trimEnd();
      return before === "" ? [] : before ?? lines[at];
    });
    const text = code.join("\n").trimEnd();
    const isLast = index === parts.length - 1;
    const isStray = (_: string, at: number) => results.has(end + at);
    const stray = lines.slice(end, parts[index + 1]?.from).findIndex(isStray);
    return {
      kind: "command",
      line: block.places[from] + 1,
      scope,
      text,
      skipReason: adapter.notation.skipReason?.(text, rules),
      doubt: stray === -1
        ? undefined
        : `the result comment on line ${
          block.places[end + stray] + 1
        } stands apart from any statement, and is not compared`,
      adapter,
      mode: leads.length > 0
        ? "result"
        : isLast && showsValues
        ? "cell"
        : "script",
      rules: leads.length > 0 ? rules : { ...rules, match: "ignore" },
      expected: leads.map(({ text }) => text),
      slot: { block, places, inputEnd: to, leads },
    };
  });
}
