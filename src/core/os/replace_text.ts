import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { causeOf, RehearseError } from "../model/errors.ts";
import { asScratch, randomMarker } from "./scratch.ts";
import { decodeText } from "./text_file.ts";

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
      const bytes = Deno.readFileSync(real);
      if (decodeText(bytes) !== before) return false;
      Deno.writeFileSync(draft.path, encoded(after, bytes), {
        createNew: true,
        mode: 0o600,
      });
      flushToDisk(draft.path);
      keepOwner(draft.path, info);
      Deno.chmodSync(draft.path, mode);
      if (decodeText(Deno.readFileSync(real)) !== before) return false;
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
