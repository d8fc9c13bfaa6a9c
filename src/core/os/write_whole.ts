import { RehearseError } from "../model/errors.ts";
import { replaceText } from "./replace_text.ts";

/** Writes all of a file or none of it. `before` is what it held when it was read, if it existed. */
export async function writeWhole(
  path: string,
  before: string | undefined,
  text: string,
): Promise<void> {
  if (before === text || await replaceText(path, before, text)) return;
  throw new RehearseError(`${path}: it changed during the run, and is left so`);
}
