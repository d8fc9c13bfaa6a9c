import { JAVASCRIPT } from "../../shells/node/literals.ts";
import { shellLikeEffects } from "../../shells/posix/effects.ts";
import { shellTolerance } from "../../shells/posix/tolerance.ts";
import { pythonTolerance } from "../../shells/python/tolerance.ts";

export const SYNTAXES = {
  javascript: JAVASCRIPT,
  python: pythonTolerance.language,
};

/** A shell block's rules. */
export function rulesWith(changes = {}) {
  return {
    match: "normal",
    "exit-codes": "documented",
    "undocumented-output": "fail",
    replace: [],
    tolerance: shellTolerance,
    comment: /^#( |$)/,
    ...changes,
  };
}

/** Lines, written with a bar between them. */
export function linesOf(text) {
  return text === "" ? [] : text.split("|");
}

export function observed(page, output, more = {}) {
  return {
    command: "tool",
    expected: linesOf(page),
    actual: linesOf(output),
    exitCode: 0,
    calls: shellLikeEffects(more.command ?? "tool").calls,
    isStatusShownNext: Boolean(
      shellLikeEffects(more.nextCommand ?? "").readsStatus,
    ),
    ...more,
  };
}
