import { pythonNotation } from "../../../shells/python/notation.ts";
import type { SkipMark } from "../../core/model/blocks.ts";
import { isBlank } from "../margins.ts";
import { call, type Markable, type MarkComment } from "./reader.ts";

const SKIP = /^skip::?\s*(next|start|end)(?:\s+(.*))?$/;
/** An example for sybil, which the page does not show. */
const HIDDEN_CODE = /^(invisible-)?code(-block)?:\s/;

/** `skip: next`, `skip: start` and `skip: end`, each perhaps with a reason or an `if(...)`. */
export function markForSybil(
  page: readonly (MarkComment | Markable)[],
  lines: readonly string[],
): void {
  let started: SkipMark[] = [];
  let next: { mark: SkipMark; firstText: number } | undefined;

  function hear({ line, opener, text }: MarkComment): void {
    if (HIDDEN_CODE.test(text)) next = undefined;
    const [, action, rest = ""] = SKIP.exec(text) ?? [];
    if (!action || opener === "#") return;
    const mark = {
      reason: `marked ${text}`,
      condition: /^if\s*\(/.test(rest)
        ? call("sybil_skips", rest.slice(2))
        : undefined,
    };
    if (action !== "next") started = action === "start" ? [mark] : [];
    else {
      while (line < lines.length && isBlank(lines[line])) line++;
      next = { mark, firstText: line + 1 };
    }
  }

  function markBlock(
    { marks, examples, isPython, line, lines }: Markable,
  ): void {
    marks.push(...started);
    if (!next) return;
    // Each >>> is an example of its own, unless a shell command has started Python.
    const first = examples.find(({ source }) =>
      !pythonNotation.isEmpty(source)
    );
    const isInShell = lines.some((line) => line.startsWith("$ "));
    marks.push({ ...next.mark, line: isInShell ? undefined : first?.line });
    // A project's sybil may know only Python, and then passes over any other block.
    if (isPython || line === next.firstText) next = undefined;
  }

  page.forEach((each) => "marks" in each ? markBlock(each) : hear(each));
}
