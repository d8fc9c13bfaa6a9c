import type { CodeBlock, SkipMark } from "../../core/model/blocks.ts";
import { indentOf, isBlank } from "../margins.ts";
import {
  call,
  isPython,
  type MarkComment,
  type MarkReader,
  type PromptedSource,
} from "./reader.ts";

const DIRECTIVE =
  /^\{?doctest-(skip|requires|remote-data)(-all)?\s*(?:::?|\}|$)\s*(.*)/;

function conditionOf(name: string, argument: string): string | undefined {
  if (name === "requires") return call("doctestplus_lacks", argument);
  return argument === "win32" ? 'sys.platform == "win32"' : undefined;
}

/** The line that ends the body of a directive, or its own if it has none. */
function bodyEnd(
  { line, opener }: MarkComment,
  lines: readonly string[],
): number {
  if (!/^[.`~:]/.test(opener)) return line;
  const column = indentOf(
    lines[line - 1].slice(0, lines[line - 1].indexOf(opener))
      .replace(/\S/g, " "),
  );
  const isInside = (text: string) =>
    opener === ".."
      ? indentOf(text) > column
      : !text.replace(/^[\s>]*/, "").startsWith(opener);
  let end = line;
  for (let at = line; at < lines.length; at++) {
    if (isBlank(lines[at])) continue;
    if (!isInside(lines[at])) break;
    end = at + 1;
  }
  return end;
}

/** `doctest-skip`, `doctest-requires` and `doctest-remote-data`, and their forms that end in `-all`. */
export class DoctestplusMarks implements MarkReader {
  #bodies: { readonly mark: SkipMark; readonly end: number }[] = [];
  #next: SkipMark[] = [];
  readonly #rest = new Map<string, SkipMark>();

  constructor(readonly lines: readonly string[]) {}

  hear(comment: MarkComment): void {
    const [, name, all = "", argument] = DIRECTIVE.exec(comment.text) ?? [];
    if (!name) return;
    const mark = {
      reason: `marked doctest-${name}${all} ${argument}`.trim(),
      condition: conditionOf(name, argument),
    };
    if (all) return void this.#rest.set(mark.reason, mark);
    const end = bodyEnd(comment, this.lines);
    if (end > comment.line) this.#bodies.push({ mark, end });
    else this.#next.push(mark);
  }

  marksOf(block: CodeBlock, examples: readonly PromptedSource[]): SkipMark[] {
    this.#bodies = this.#bodies.filter(({ end }) => block.line <= end);
    const whole = this.#bodies.map(({ mark }) => mark);
    // The tool runs only Python, so what lies outside a body is marked only if it is that.
    return isPython(block, examples)
      ? [...whole, ...this.#next.splice(0), ...this.#rest.values()]
      : whole;
  }
}

/** The marks for a docstring in a module that may list it in `__doctest_skip__` or `__doctest_requires__`. */
export function listingMarks(name: string): SkipMark[] {
  return [{
    reason: "listed in __doctest_skip__",
    condition: call("doctestplus_skips", name),
  }, {
    reason: "it lacks a module that __doctest_requires__ lists for it",
    condition: call("doctestplus_lacks_for", name),
  }];
}
