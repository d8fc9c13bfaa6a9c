/** The fences of MyST's directives. */
import { isBlank } from "../margins.ts";
import { type SphinxDirective, testLanguage } from "./directive.ts";

/** A directive, and where its body lies among the lines of its fence. */
export interface MystFence {
  readonly directive: SphinxDirective;
  readonly from: number;
  readonly to: number;
}

/** How many lines at the top are options. `wrapped` is a line that goes on with the one above. */
function optionCount(lines: readonly string[], wrapped: RegExp): number {
  if (lines[0]?.trim() === "---") {
    return lines.findIndex((line, at) => at > 0 && line.trim() === "---") + 1;
  }
  const end = lines.findIndex((line, at) =>
    !/^\s*:[\w-]+:/.test(line) && !(at > 0 && wrapped.test(line))
  );
  return end === -1 ? lines.length : end;
}

/** Their values are YAML's scalars. */
function optionsIn(lines: readonly string[]): Map<string, string> {
  const entries = lines.join("\n").matchAll(
    /^(?: *:)?([\w-]+):(.*(?:\n +[^\s:].*)*)/gm,
  );
  return new Map([...entries].map(([, name, written]) => {
    const value = written.replace(/^ *[|>][+-]?\n/, "").trim()
      .replace(/\n +/g, " ");
    const [, double, single] =
      /^(?:"((?:\\.|[^\\"])*)"|'((?:''|[^'])*)')(?: +#.*)?$/.exec(value) ?? [];
    return [
      name,
      double?.replace(/\\(["\\])/g, "$1") ?? single?.replaceAll("''", "'") ??
        value.replace(/(^| )#.*/, "").trimEnd(),
    ];
  }));
}

export function mystFence(
  info: string,
  lines: readonly string[],
): MystFence | undefined {
  const [, written, argument] = /^\s*\{([\w:-]+)\}(.*)/.exec(info) ?? [];
  if (!written) return undefined;
  const name = written.toLowerCase();
  const isTest = testLanguage(name) !== undefined;
  let from = optionCount(lines, isTest ? /^ +[+-][A-Z]/ : /^ +[+-]?\w/);
  const options = optionsIn(lines.slice(0, from));
  let to = lines.length;
  while (isTest && from < to && isBlank(lines[from])) from++;
  while (isTest && from < to && isBlank(lines[to - 1])) to--;
  return { directive: { name, argument: argument.trim(), options }, from, to };
}
