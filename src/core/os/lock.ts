import { causeOf, RehearseError } from "../model/errors.ts";

/** Does `action` while no other rehearse does so for this folder. A file would not serve, since a write replaces it. */
export async function whileLocked(
  folder: string,
  action: () => Promise<void>,
): Promise<void> {
  let handle: Deno.FsFile | undefined;
  try {
    Deno.mkdirSync(folder, { recursive: true });
    handle = Deno.openSync(folder);
    await handle.lock(true);
  } catch (error) {
    handle?.close();
    throw new RehearseError(
      `${folder}: cannot lock the folder: ${causeOf(error)}`,
    );
  }
  await action().finally(() => handle.close());
}
