import { Buffer } from "node:buffer";
import { join, resolve } from "node:path";
import { declaredEncoding } from "../../../shells/python/encoding.ts";
import { causeOf, RehearseError } from "../model/errors.ts";

const SIZE_LIMIT_BYTES = 10 * 1024 * 1024;

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The text, with any byte-order mark, if the bytes are UTF-8 or in the encoding that they declare. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return decoder.decode(bytes);
  } catch {
    const raw = Buffer.from(bytes).toString("latin1");
    const name = declaredEncoding(raw);
    // To a TextDecoder, Latin-1 is Windows-1252.
    if (/^(latin-?1|iso-?8859-1)$/i.test(name)) return raw;
    try {
      return new TextDecoder(name, { fatal: true }).decode(bytes);
    } catch {
      return undefined;
    }
  }
}

/**
 * Reads a document or a config file.
 * A file that cannot be decoded counts as empty if `needsNoReading` holds for its bytes, read as Latin-1.
 */
export function readText(
  path: string,
  needsNoReading?: (text: string) => boolean,
): string {
  const fault = (cause: string) => new RehearseError(`${path}: ${cause}`);
  let bytes: Uint8Array;
  try {
    const { isFile, size } = Deno.statSync(path);
    // Reading a named pipe or a device might never end.
    if (!isFile) throw new Error("it is not a regular file");
    if (size > SIZE_LIMIT_BYTES) {
      throw new Error("it is over the size limit of 10 MiB");
    }
    bytes = Deno.readFileSync(path);
  } catch (error) {
    throw fault(`cannot read the file: ${causeOf(error)}`);
  }
  if (bytes.includes(0)) {
    throw fault(
      "the file is not UTF-8 text (it has NUL bytes, as UTF-16 does): save it as UTF-8",
    );
  }
  const text = decodeText(bytes);
  if (text !== undefined) return text;
  if (needsNoReading?.(new TextDecoder("latin1").decode(bytes))) return "";
  throw fault("the file is not UTF-8: save it as UTF-8");
}

export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** For a file that may not be there, as one in /proc is not once its process has ended. */
export function readOrNothing(path: string): string {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return "";
  }
}

/** A folder that cannot be read has none. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

/** The absolute path, through any links if it exists. */
export function realPathOf(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return resolve(path);
  }
}

/** The path of a folder's entry. `join` would normalize it, which costs as much as a look at the file. */
export function entryPath(folder: string, name: string): string {
  return `${folder === "/" ? "" : folder}/${name}`;
}

/** Whether an absolute path is this folder, or lies in it. */
export function isInside(path: string, folder: string): boolean {
  return `${path}/`.startsWith(join(folder, "/"));
}
