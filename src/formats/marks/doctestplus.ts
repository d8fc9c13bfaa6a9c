import type { SkipMark } from "../../core/model/blocks.ts";
import { expandTabs, indentOf, isBlank } from "../margins.ts";
import { call, type Markable, type MarkComment } from "./reader.ts";

const DIRECTIVE =
  /^\{?doctest-(skip|requires|remote-data)(-all)?\s*(?:::?|\}|$)\s*(.*)/;

function conditionOf(name: string, argument: string): string | undefined {
  if (name === "requires") return call("doctestplus_lacks", argument);
  return argument === "win32" ? 'sys.platform == "win32"' : undefined;
}

/** The line that ends the body of a directive, or its own if it has none. */
function bodyEnd({ line, opener }: MarkComment, lines: readonly string[]) {
  if (!/^[.`~:]/.test(opener)) return line;
  const column = expandTabs(lines[line - 1]).indexOf(opener);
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
export function markForDoctestplus(
  page: readonly (MarkComment | Markable)[],
  lines: readonly string[],
): void {
  let bodies: { mark: SkipMark; end: number }[] = [];
  const next: SkipMark[] = [];
  const rest = new Map<string, SkipMark>();
  for (const each of page) {
    if ("marks" in each) {
      bodies = bodies.filter(({ end }) => each.line <= end);
      each.marks.push(...bodies.map(({ mark }) => mark));
      // The tool runs only Python, so what lies outside a body is marked only if it is that.
      if (each.isPython) each.marks.push(...next.splice(0), ...rest.values());
      continue;
    }
    const [, name, all = "", argument] = DIRECTIVE.exec(each.text) ?? [];
    if (!name) continue;
    const reason = `marked doctest-${name}${all} ${argument}`.trim();
    const mark = { reason, condition: conditionOf(name, argument) };
    const end = bodyEnd(each, lines);
    if (all) rest.set(reason, mark);
    else if (end > each.line) bodies.push({ mark, end });
    else next.push(mark);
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
