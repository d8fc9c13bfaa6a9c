/** A statement may print and also have a value, and node can spell each in two ways. The judge chooses among them. */
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import { isLiteral, parseLiteral } from "../../src/core/match/value/parse.ts";
import type { Recording } from "../../src/core/model/ending.ts";
import type { Switches } from "../../src/core/session/driver.ts";
import { callerOutput } from "../repl/caller_output.ts";
import { JAVASCRIPT } from "./literals.ts";
import { pastedTolerance } from "./tolerance.ts";

/** The texts that the driver recorded of a line, over all the times that it ran. */
type Texts = {
  readonly printed: string;
  /** The same, with the arguments of each `console.log` as one whole literal. */
  readonly logged: string;
  /** The same, with what lines with results of their own have printed. */
  readonly all: string;
  /** What it had printed by its own end, if more came later. */
  readonly early?: string;
  /** What earlier statements printed in the meantime. */
  readonly others: string;
  /** As the REPL would show it. */
  readonly value: string;
  /** The same, with nothing cut short. */
  readonly whole: string;
  /** Given if the value is a promise: how it stands at last. */
  readonly promise?: string;
  /** What was thrown or rejected. */
  readonly error: string;
};

export interface Trace extends Recording {
  readonly forms: Texts;
  readonly exitCode: number;
  /** Whether the page shows its result, so that its value is output too. */
  readonly hasResult: boolean;
}

const NOTHING = /^(undefined\n)*$/;

function ended(text: string): string {
  return text.replace(/[^\n]$/, "$&\n");
}

/** `output` is all that came while the line ran. Only that holds what a child process printed. */
export function resultOfTrace(trace: Trace, output = trace.forms.all): Trace {
  const { printed, logged, all, value, error } = trace.forms;
  const hasChildPrinted = output !== all && printed === all;
  const forms = {
    ...trace.forms,
    printed: ended(hasChildPrinted ? output : printed),
    logged: ended(hasChildPrinted ? output : logged),
    all: ended(output),
  };
  const shown = output || (trace.hasResult ? value : "");
  return { ...trace, forms, output: error ? forms.all + error : shown };
}

/**
 * How many levels of a value to write out for these lines, or 0 if they show no literal or
 * node's own cut. Without a bound, a socket's tangle of objects would take minutes.
 */
function depthFor(text: string): number {
  if (!/[[{<'"`]/.test(text) || /\.\.\. \d+ more /.test(text)) return 0;
  let [depth, deepest] = [0, 0];
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + ("[{".includes(bracket) ? 1 : -1));
    deepest = Math.max(deepest, depth);
  }
  return deepest + 6;
}

export function switchesFor(expected: readonly string[]): Switches {
  const text = expected.join("\n");
  return {
    depth: depthFor(text),
    showsOutput: expected.length > 0,
    mayThrow: pastedTolerance.showsFailure?.(expected) ?? false,
    // A browser's console allows both of these, and node's REPL neither.
    refusesImport: text.includes("Cannot use import statement"),
    refusesRedeclaring: text.includes("has already been declared"),
  };
}

/** The forms that a result comment may show, the likeliest first. */
function commentForms(
  texts: Texts,
  hasFailed: boolean,
  shown: readonly string[],
): string[] {
  const { printed, logged, early = "", value, whole, promise, others, error } =
    texts;
  if (hasFailed) return [printed + error || others, error];
  const literal = parseLiteral(shown.join("\n"), JAVASCRIPT);
  const isValue = literal !== "not-literals";
  const values = isValue ? [whole, value] : [value, whole];
  if (printed === "") return [...promise ? [promise] : [], ...values, others];
  const isString = typeof literal === "object" && literal.type === "string";
  const prints = isValue && (isString || !/^['"`]/.test(logged))
    ? [logged, printed, early]
    : [printed, logged, early];
  if (NOTHING.test(value) || promise) return prints;
  return isValue && !isLiteral(printed, JAVASCRIPT)
    ? [...values, ...prints]
    : [...prints, ...values];
}

/** The forms of a block's output. A fix writes its last value only if the output block has room for it. */
function cellForms(
  output: string,
  { value, whole, promise }: Texts,
  shown: readonly string[],
): string[] {
  if (NOTHING.test(value)) return [output];
  const count = output.trim() === "" ? 0 : output.trimEnd().split("\n").length;
  const hasRoom = count === 0 ||
    shown.findLastIndex((line) => line.trim() !== "") >= count;
  // A promise, a timer or a server is not what a script is run for.
  const isData = !promise && (count === 0 || isLiteral(value, JAVASCRIPT));
  const withValue = [value, whole].map((form) => ended(output) + form);
  return hasRoom && isData ? [...withValue, output] : [output, ...withValue];
}

export const formsFor: ResolvedAdapter["formsFor"] = (
  { output, forms, exitCode },
  { expected, mode },
) => {
  if (!forms || mode === "script") return [output];
  const texts = forms as Texts;
  if (!mode) {
    // The REPL's echo of the value, with nothing cut short.
    const at = output.lastIndexOf(texts.value);
    const echo = output.slice(at).replace(texts.value, () => texts.whole);
    return [output.slice(0, at) + echo, output];
  }
  if (mode === "cell") {
    return exitCode ? [output] : cellForms(output, texts, expected);
  }
  const formsOf = (texts: Texts) =>
    commentForms(texts, exitCode !== 0, expected).filter((form, at) =>
      form || at === 0
    );
  const own = formsOf(texts);
  if (texts.all === texts.printed) return [...new Set(own)];
  const all = formsOf({ ...texts, printed: texts.all, logged: texts.all });
  const likeliest = callerOutput({ own: own[0], whole: all[0] }, expected);
  return [...new Set([likeliest, ...all, ...own])];
};
