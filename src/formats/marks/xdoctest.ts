import { pythonNotation } from "../../../shells/python/notation.ts";
import { quotedInPython } from "../../../shells/python/scanner.ts";
import type { SkipMark } from "../../core/model/blocks.ts";
import { call, type Markable } from "./reader.ts";

const COMMENT = /#\s*(x?doc(?:test)?):(.*)/i;
const OPTION = /(?:^|,)\s*([+-]?)\s*(\w+)\s*(?:\(([^)]*)\)|(?=[,#]|$))/g;
/** What xdoctest had before it had options. */
const DISABLING_COMMENT =
  /^#\s*(DISABLE|UNSTABLE|FAILING|SCRIPT|SLOW)(_DOCTEST)?\s*$/;

/** The marks in force, by `SKIP` or by their requirement. */
type State = Map<string, SkipMark>;

function apply(comment: string, state: State, isAlone: boolean): void {
  if (isAlone && DISABLING_COMMENT.test(comment)) {
    state.set("SKIP", { reason: `marked ${comment.slice(1).trim()}` });
  }
  const [, tool, options = ""] = COMMENT.exec(comment) ?? [];
  for (const [, sign, word, argument] of options.matchAll(OPTION)) {
    const name = word.toUpperCase();
    const set = (key: string, text: string, condition?: string) =>
      sign === "-"
        ? state.delete(key)
        : state.set(key, { reason: `marked ${tool}: +${text}`, condition });
    // On a line of code, a plain `# doctest: +SKIP` is doctest's own flag.
    const isFlag = tool === "doctest" && !isAlone && argument === undefined;
    if (name === "SKIP" && (!isFlag || sign === "-")) set(name, name);
    if (name !== "REQUIRES") continue;
    for (const need of argument?.replace(/\s/g, "").split(",") ?? []) {
      set(need, `${name}(${need})`, call("xdoctest_lacks", need));
    }
  }
}

/** `+SKIP` and `+REQUIRES(...)`: for one example, or from a comment that stands alone until one with `-`. */
export function markForXdoctest(blocks: readonly Markable[]): void {
  const lasting: State = new Map();
  for (const { examples, marks } of blocks) {
    for (const { line, source } of examples) {
      const isAlone = pythonNotation.isEmpty(source);
      const state = isAlone ? lasting : new Map(lasting);
      for (const { from, to } of quotedInPython(source)) {
        if (source[from] === "#") apply(source.slice(from, to), state, isAlone);
      }
      state.forEach((mark) => marks.push({ ...mark, line }));
    }
  }
}
