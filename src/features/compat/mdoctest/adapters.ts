import source from "./mdoctest_driver.py" with { type: "text" };
import { inMode, pythonNotation } from "../../../../shells/python/notation.ts";
import { pythonDriver } from "../../../../shells/python/protocol.ts";
import {
  pythonTolerance,
  restyle,
} from "../../../../shells/python/tolerance.ts";
import type { ResolvedAdapter } from "../../../core/adapter/adapter.ts";
import {
  afterPrompt,
  consecutive,
  type Notation,
} from "../../../core/adapter/notation.ts";
import type { Settings } from "../../../core/config/settings.ts";

/** The tags of an adapter's blocks: always, and if they open with its prompt. */
export interface FenceTags {
  readonly always: RegExp;
  readonly prompted: RegExp;
}

export type MdoctestAdapter = ResolvedAdapter & {
  readonly fenceTags?: FenceTags;
};

/** A `> ` line straight after a command belongs to it, complete or not. */
function withGreedyContinuation(notation: Notation): Notation {
  return {
    ...notation,
    read(cursor) {
      const { source, inputLines } = notation.read(cursor);
      const typed = source.split("\n");
      for (let at = cursor.start + inputLines.length;; at++) {
        const rest = afterPrompt(cursor.lines[at], cursor.continuation);
        if (!rest) return consecutive(cursor.start, typed);
        typed.push(rest);
      }
    },
  };
}

const changesUnder = (
  { workdir }: Settings,
): Record<string, Partial<MdoctestAdapter>> => ({
  // The shells read `!` and `#` as in a script.
  bash: { init: "set +H" },
  zsh: { init: "setopt interactive_comments no_bang_hist" },
  python: {
    fenceTags: {
      always: /^(pycon|python-repl|python-console|py-repl|pyrepl)$/,
      prompted: /^(python3?|py|)$/,
    },
    notation: {
      ...pythonNotation,
      blankLineEndsOutput: true,
      skipReason: undefined,
    },
    tolerance: {
      ...pythonTolerance,
      restyle: (changes) => restyle(changes, true),
    },
    driver: pythonDriver("MdoctestRepl", source),
    // Imported modules and the working folder carry over; only names are forgotten.
    blockReset: inMode("reset", ""),
    ...(workdir === "auto" || workdir === "here") && { folder: Deno.cwd() },
  },
});

/** A built-in adapter, changed to read and run as mdoctest does. */
export function asInMdoctest(
  adapter: ResolvedAdapter,
  settings: Settings,
): MdoctestAdapter {
  return {
    ...adapter,
    ...adapter.isShell &&
      { notation: withGreedyContinuation(adapter.notation) },
    ...changesUnder(settings)[adapter.name],
  };
}
