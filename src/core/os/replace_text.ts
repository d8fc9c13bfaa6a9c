import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { causeOf, RehearseError } from "../model/errors.ts";
import { asScratch, randomMarker } from "./scratch.ts";
import { decodeText, realPathOf, statOf } from "./text_file.ts";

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

/** The new text in the encoding of the old: UTF-8, or else one with a byte for each character. */
function encoded(text: string, bytes: Uint8Array): Uint8Array {
  const old = decodeText(bytes) ?? "";
  if (Buffer.from(old).equals(bytes)) return Buffer.from(text);
  const known = new Map([...old].map((letter, at) => [letter, bytes[at]]));
  return Uint8Array.from(text, (letter) => {
    const byte = letter < "\x80" ? letter.charCodeAt(0) : known.get(letter);
    if (byte !== undefined && old.length === bytes.length) return byte;
    throw new Error("its encoding cannot be written: save it as UTF-8");
  });
}

/** Writes the new version of a file into a draft, with its mode and owner. Returns false if it no longer holds `before`. */
function revise(
  path: string,
  draft: string,
  before: string,
  after: string,
): boolean {
  const info = Deno.statSync(path);
  const mode = (info.mode ?? 0o644) & 0o7777;
  // Renaming needs only the folder's permission, and root needs none.
  if ((mode & 0o222) === 0) throw new Error("the file is read-only");
  Deno.openSync(path, { write: true }).close();
  const bytes = Deno.readFileSync(path);
  if (decodeText(bytes) !== before) return false;
  Deno.writeFileSync(draft, encoded(after, bytes), {
    createNew: true,
    mode: 0o600,
  });
  flushToDisk(draft);
  keepOwner(draft, info);
  Deno.chmodSync(draft, mode);
  return decodeText(Deno.readFileSync(path)) === before;
}

/**
 * Replaces a file's text in one step, through any link. With no `before`, it makes a new file.
 * Returns false, with nothing written, if the file is no longer as it was.
 */
export async function replaceText(
  path: string,
  before: string | undefined,
  after: string,
): Promise<boolean> {
  const real = realPathOf(path);
  const draft = asScratch(join(dirname(real), `.${randomMarker()}`));
  try {
    if (before === undefined) {
      Deno.mkdirSync(dirname(real), { recursive: true });
      Deno.writeTextFileSync(draft.path, after, { createNew: true });
      if (statOf(real)) return false;
    } else if (!revise(real, draft.path, before, after)) return false;
    Deno.renameSync(draft.path, real);
    return true;
  } catch (error) {
    throw new RehearseError(
      `${path}: cannot write the file: ${causeOf(error)}`,
    );
  } finally {
    await draft.remove();
  }
}

/** Writes all of a file or none of it. `before` is what it held when it was read, if it existed. */
export async function writeWhole(
  path: string,
  before: string | undefined,
  text: string,
): Promise<void> {
  if (before === text || await replaceText(path, before, text)) return;
  throw new RehearseError(`${path}: it changed during the run, and is left so`);
}
