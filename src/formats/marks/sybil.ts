import type { CodeBlock, SkipMark } from "../../core/model/blocks.ts";
import { isBlank } from "../margins.ts";
import {
  call,
  isOnlyComments,
  isPython,
  type MarkComment,
  type MarkReader,
  type PromptedSource,
} from "./reader.ts";

const SKIP = /^skip::?\s*(next|start|end)(?:\s+(.*))?$/;
/** An example for sybil, which the page does not show. */
const HIDDEN_CODE = /^(invisible-)?code(-block)?:\s/;

/** `skip: next`, `skip: start` and `skip: end`, each perhaps with a reason or an `if(...)`. */
export class SybilMarks implements MarkReader {
  #started: SkipMark[] = [];
  #next: { readonly mark: SkipMark; readonly firstText: number } | undefined;

  constructor(readonly lines: readonly string[]) {}

  hear({ line, opener, text }: MarkComment): void {
    if (HIDDEN_CODE.test(text)) this.#next = undefined;
    const [, action, rest = ""] = SKIP.exec(text) ?? [];
    if (!action || opener === "#") return;
    const mark = {
      reason: `marked ${text}`,
      condition: /^if\s*\(/.test(rest)
        ? call("sybil_skips", rest.slice(2))
        : undefined,
    };
    if (action !== "next") this.#started = action === "start" ? [mark] : [];
    else {
      let at = line;
      while (at < this.lines.length && isBlank(this.lines[at])) at++;
      this.#next = { mark, firstText: at + 1 };
    }
  }

  marksOf(block: CodeBlock, examples: readonly PromptedSource[]): SkipMark[] {
    const [whole, next] = [this.#started, this.#next];
    if (!next) return whole;
    // A project's sybil may know only Python, and then passes over any other block.
    if (isPython(block, examples) || block.line === next.firstText) {
      this.#next = undefined;
    }
    // Each >>> is an example of its own, unless a shell command has started Python.
    const first = examples.find((example) => !isOnlyComments(example));
    const isInShell = block.lines.some((line) => line.startsWith("$ "));
    const line = isInShell ? undefined : first?.line;
    return [...whole, { ...next.mark, line }];
  }
}
