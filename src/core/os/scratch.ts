import { causeOf, RehearseError } from "../model/errors.ts";
import { shellQuote } from "./quote.ts";
import { guard } from "./watchdog.ts";

/** A file or folder that does not outlive rehearse. */
export interface Scratch {
  readonly path: string;
  remove(): Promise<void>;
}

/** A name that no file or output holds by chance. */
export function randomMarker(): string {
  return `rehearse${crypto.randomUUID().replaceAll("-", "").slice(0, 20)}`;
}

export const SCRATCH_PREFIX = "rehearse-";

/** Removes a file, a link or a folder, if there is one. */
export async function removeTree(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return;
    // Commands may leave folders that their owner cannot write, as Go's cache does.
    await new Deno.Command("/bin/sh", {
      args: ["-c", 'chmod -R u+rwX "$0"; rm -rf "$0"', path],
    }).output();
  }
}

export function asScratch(path: string): Scratch {
  const release = guard(`remove ${shellQuote(path)}`);
  return { path, remove: () => removeTree(path).then(release) };
}

/** Makes a private folder in `parent`, by default the system's temporary one. */
export function scratchFolder(parent?: string): Scratch {
  let path: string;
  try {
    path = Deno.makeTempDirSync({ prefix: SCRATCH_PREFIX, dir: parent });
  } catch (error) {
    throw new RehearseError(
      `cannot make a temporary folder (see TMPDIR): ${causeOf(error)}`,
    );
  }
  return asScratch(Deno.realPathSync(path));
}

/** Returns the path of a working folder, or says why commands cannot run there. */
export function requireFolder(path: string): string {
  try {
    Deno.statSync(`${path}/.`);
    return path;
  } catch (error) {
    throw new RehearseError(`cannot work in ${path}: ${causeOf(error)}`);
  }
}
