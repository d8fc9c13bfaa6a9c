import { dirname, join } from "node:path";
import { causeOf, RehearseError } from "../model/errors.ts";
import { asScratch, randomMarker } from "./scratch.ts";

function keepOwner(path: string, { uid, gid }: Deno.FileInfo): void {
  try {
    Deno.chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away; for others the new one is theirs, as after any editor.
  }
}

function flushToDisk(path: string): void {
  const file = Deno.openSync(path, { write: true });
  try {
    file.syncSync();
  } finally {
    file.close();
  }
}

function holds(path: string, text: string): boolean {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    Deno.readFileSync(path),
  ) === text;
}

/**
 * Replaces a file's text in one step, through any link and keeping its mode.
 * Returns false, with nothing written, if it no longer holds `before`.
 */
export async function replaceText(
  path: string,
  before: string,
  after: string,
): Promise<boolean> {
  try {
    const real = Deno.realPathSync(path);
    const info = Deno.statSync(real);
    const mode = (info.mode ?? 0o644) & 0o7777;
    // Renaming needs only the folder's permission, and root needs none.
    if ((mode & 0o222) === 0) throw new Error("the file is read-only");
    Deno.openSync(real, { write: true }).close();
    const draft = asScratch(join(dirname(real), `.${randomMarker()}`));
    try {
      Deno.writeTextFileSync(draft.path, after, {
        createNew: true,
        mode: 0o600,
      });
      flushToDisk(draft.path);
      keepOwner(draft.path, info);
      Deno.chmodSync(draft.path, mode);
      if (!holds(real, before)) return false;
      Deno.renameSync(draft.path, real);
      return true;
    } finally {
      await draft.remove();
    }
  } catch (error) {
    throw new RehearseError(
      `${path}: cannot write the file: ${causeOf(error)}`,
    );
  }
}
