import { dirname, join } from "node:path";
import { causeOf, RehearseError } from "../model/errors.ts";
import { replaceText } from "./replace_text.ts";
import { asScratch } from "./scratch.ts";
import { statOf } from "./text_file.ts";

async function create(path: string, text: string): Promise<boolean> {
  const draft = asScratch(join(dirname(path), `.${crypto.randomUUID()}`));
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(draft.path, text, { createNew: true });
    if (statOf(path)) return false;
    Deno.renameSync(draft.path, path);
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
  const isWritten = before === undefined
    ? await create(path, text)
    : before === text || await replaceText(path, before, text);
  if (isWritten) return;
  throw new RehearseError(`${path}: it changed during the run, and is left so`);
}
