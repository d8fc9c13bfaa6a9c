import { basename, resolve } from "node:path";
import type { Semantics } from "../adapter/adapter.ts";
import type { FolderChange } from "../model/effects.ts";

/** What a shell says of its place. */
export interface ShellFolders {
  readonly folder: string;
  /** The folder before its last `cd`. */
  readonly previous: string;
}

/** A command that asked for another folder, and what came of it. */
export interface FolderMove {
  readonly changes: readonly FolderChange[];
  readonly output: string;
  readonly hasSucceeded: boolean;
  /** Unknown unless the interpreter is a shell, and alive. */
  readonly before?: ShellFolders;
  readonly after?: ShellFolders;
}

/** Where the changes lead from `folder`, if all of them are spelt out. */
function destination(
  folder: string,
  changes: readonly FolderChange[],
): string | undefined {
  const targets = changes.flatMap(({ target }) => target ?? []);
  return targets.length < changes.length
    ? undefined
    : resolve(folder, ...targets);
}

function hasArrived(
  { changes, hasSucceeded, before, after }: FolderMove,
): boolean {
  const required = changes.filter(({ isOptional }) => !isOptional);
  if (required.length === 0) return true;
  if (hasSucceeded && !required.some((each) => each.isOvertaken)) return true;
  if (before === undefined || after === undefined) return hasSucceeded;
  const hasMoved = before.folder !== after.folder ||
    before.previous !== after.previous;
  if (required.length < changes.length) return hasMoved;
  const goal = destination(before.folder, changes);
  if (after.folder === goal) return true;
  if (changes.length > 1) return goal === undefined && hasSucceeded;
  // With one change, any move shows it: CDPATH may find the folder elsewhere.
  return hasMoved ||
    (goal === undefined && hasSucceeded && after.folder === after.previous);
}

/** Whether a change of folder that the command counted on did not happen. */
export function hasFailed(move: FolderMove, semantics: Semantics): boolean {
  const isHandled = move.hasSucceeded &&
    move.changes.every((each) => each.isOptional && !each.isInLoop);
  return !hasArrived(move) ||
    (!isHandled && semantics.hasFolderError(move.output));
}

/** Whether skipping these changes leaves the shell where the page means it to be. */
export function leadsNowhere(
  folder: string,
  changes: readonly FolderChange[],
): boolean {
  const goal = destination(folder, changes);
  // A README's own clone step names the folder that it is in.
  return goal === folder || goal === resolve(folder, basename(folder));
}
