import type { Conduct, Effects } from "./adapter.ts";

/** For a command whose language we cannot read. */
export const UNKNOWN_EFFECTS: Effects = { folderChanges: [], mayWrite: true };

/** For a language in which we know only the statement that changes folder. */
export function folderChangeReader(
  statement: RegExp,
): Conduct["effectsReader"] {
  return () => (command) =>
    statement.test(command)
      ? { ...UNKNOWN_EFFECTS, folderChanges: [{}] }
      : UNKNOWN_EFFECTS;
}
