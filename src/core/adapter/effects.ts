import { UNKNOWN_EFFECTS } from "../model/effects.ts";
import type { Semantics } from "./adapter.ts";

/** For a language in which we know only the statement that changes folder. */
export function folderChangeReader(
  statement: RegExp,
): Semantics["effectsReader"] {
  return () => (command) =>
    statement.test(command)
      ? { ...UNKNOWN_EFFECTS, folderChanges: [{}] }
      : UNKNOWN_EFFECTS;
}
