/** Which documents get the sandbox, and what it shows them. */
import { dirname } from "node:path";
import type { Settings } from "../config/settings.ts";
import type { DocumentOptions } from "../model/options.ts";
import { type Host, THIS_MACHINE } from "../os/host.ts";
import { isInside, realPathOf } from "../os/text_file.ts";
import type { Document } from "../read/read.ts";
import type { Plan } from "../run/plan.ts";

/** The options that keep a page from writing more than it would under the project's settings alone. */
export function confinement(
  path: string,
  project: Settings,
  page: Settings,
): DocumentOptions {
  const isScratch = ({ workdir }: Settings) =>
    workdir === "temp" || workdir === "copy";
  const folderOf = ({ cwd }: Settings) => realPathOf(cwd ?? dirname(path));
  const widens = !isScratch(page) &&
    (isScratch(project) || !isInside(folderOf(page), folderOf(project)));
  return { sandbox: true, ...widens && { workdir: "copy" } };
}

/** Where documents that share a stage run. */
export async function hostFor(
  documents: readonly Document[],
  { workdir }: Plan,
): Promise<Host> {
  if (!documents.some(({ settings }) => settings.sandbox)) return THIS_MACHINE;
  const { openSandbox, requireSandbox } = await import("../os/sandbox.ts");
  const [{ path, settings }] = documents;
  await requireSandbox();
  return await openSandbox({
    documents: documents.map(({ path }) => path),
    folder: workdir === "temp" ? undefined : settings.cwd ?? dirname(path),
    writes: workdir === "here",
  });
}
