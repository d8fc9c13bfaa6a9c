/** Sphinx's test directives, whichever markup spells them. */
import type { CodeBlock } from "../../core/model/blocks.ts";
import type { Splice } from "../../core/model/source.ts";
import { isPrompt } from "../examples.ts";

export interface SphinxDirective {
  readonly name: string;
  readonly argument: string;
  readonly options: ReadonlyMap<string, string>;
  /** Where it opens, from 1, if its block opens further down. */
  readonly line?: number;
  /** Whether no blank line parts its body from its head, as reStructuredText demands. */
  readonly isCramped?: boolean;
}

export interface SphinxBlock extends CodeBlock {
  /** The test directive that made it. */
  readonly directive?: SphinxDirective;
  /** Whether it is a paragraph of `>>>` examples, which Sphinx tests too. */
  readonly isParagraph?: boolean;
  /** Why no fix can be written into it. */
  readonly refusal?: string;
}

const DISPLAY = ["hide", "trim-doctest-flags", "no-trim-doctest-flags"];
const OF_TESTS = ["skipif", "pyversion", ...DISPLAY];
const TESTS: Record<string, { language: string; options: string[] }> = {
  doctest: { language: "pycon", options: ["options", ...OF_TESTS] },
  testcode: { language: "python", options: OF_TESTS },
  testoutput: { language: "text", options: ["options", ...OF_TESTS] },
  testsetup: { language: "python", options: ["skipif"] },
  testcleanup: { language: "python", options: ["skipif"] },
};
const VERSION_BOUND =
  /^\s*((~=|[=!]==?|[<>]=?)\s*v?\d+(\.\d+)*(\.\*|\.?(a|b|rc|dev|post)\d*)?\s*)?$/;

/** The tag of a test directive's body; undefined for any other directive. */
export function testLanguage(name: string): string | undefined {
  return Object.hasOwn(TESTS, name) ? TESTS[name].language : undefined;
}

/** Whether a test's body is code or output, in which a prompt is only text. doctest and pytest run one that opens with a prompt. */
export function isPlainCode(
  { directive, lines }: Pick<SphinxBlock, "directive" | "lines">,
): boolean {
  if (!directive || directive.name === "doctest") return false;
  const first = lines.find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  return directive.name === "testoutput" || !isPrompt(first);
}

export function ownFlags(directive: SphinxDirective | undefined): string[] {
  return directive?.options.get("options")?.match(/[^\s,]+/g) ?? [];
}

/** Sphinx takes `:pyversion:` on three directives, and heeds it on one. */
function versionBounds(directive: SphinxDirective | undefined): string {
  return directive?.name === "doctest"
    ? directive.options.get("pyversion") ?? ""
    : "";
}

/** The Python expressions that each skip the block if true. */
export function conditionsOf({ directive, implied }: SphinxBlock): string[] {
  const bounds = versionBounds(directive);
  return [
    implied?.guard?.unless ?? "",
    directive?.options.get("skipif") ?? "",
    bounds && `rehearse_marks.python_is_outside(${JSON.stringify(bounds)})`,
  ].filter(Boolean);
}

/** Why the block's directive is malformed. Sphinx would only warn, and drop the test or the option. */
export function faultIn({ directive, lines }: SphinxBlock): string | undefined {
  if (!directive) return undefined;
  const { name, options, isCramped } = directive;
  const known = TESTS[name].options;
  for (const [option, value] of options) {
    if (!known.includes(option)) {
      return `${name} has no option :${option}:; it takes ${known.join(", ")}`;
    }
    if (value === "" && (option === "skipif" || option === "pyversion")) {
      return `:${option}: needs a value`;
    }
  }
  const flag = ownFlags(directive).find((word) => !/^[+-]/.test(word));
  if (flag) return `in :options:, ${flag} needs + or - before it`;
  const bounds = versionBounds(directive).split(",");
  if (!bounds.every((each) => VERSION_BOUND.test(each))) {
    return `:pyversion: takes bounds such as ">= 3.9, < 4"`;
  }
  // doctest itself finds examples however they are laid out.
  if (name === "doctest" || lines.some(isPrompt)) return undefined;
  if (isCramped) return `${name} needs a blank line above its body`;
  if (name === "testcode" && lines.length === 0) return "testcode has no body";
}

/** Why reStructuredText cannot hold these changes: docutils expands tabs, and trims each line. */
export function whitespaceRefusal(
  { directive }: SphinxBlock,
  changes: readonly Splice[],
): string | undefined {
  const isLost = (line: string) => line.includes("\t") || line.endsWith(" ");
  return directive && changes.some(({ lines }) => lines.some(isLost))
    ? "Sphinx cannot match a tab, or a space at a line's end: add :options: +NORMALIZE_WHITESPACE"
    : undefined;
}
