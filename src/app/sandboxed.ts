/** Which documents get the sandbox or a copy of their project. */
import { dirname } from "node:path";
import type { Settings } from "../core/config/settings.ts";
import type { DocumentOptions } from "../core/model/options.ts";
import type { Copies, TakeOptions } from "../features/copy/copies.ts";
import { type Host, inCopy, THIS_MACHINE } from "../core/os/host.ts";
import { requireFolder } from "../core/os/scratch.ts";
import { isInside, realPathOf } from "../core/os/text_file.ts";
import type { Document } from "../core/read/read.ts";
import type { Plan } from "../core/run/plan.ts";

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

export interface HostOptions extends TakeOptions {
  readonly copies: Copies;
}

/** Where documents that share a stage run. */
export async function hostFor(
  documents: readonly Pick<Document, "path" | "settings">[],
  { workdir }: Pick<Plan, "workdir">,
  options: HostOptions,
): Promise<Host> {
  const isSandboxed = documents.some(({ settings }) => settings.sandbox);
  if (documents.length === 0 || (!isSandboxed && workdir !== "copy")) {
    return THIS_MACHINE;
  }
  const paths = documents.map(({ path }) => path);
  const folder = documents[0].settings.cwd ?? dirname(paths[0]);
  const needs = {
    documents: paths,
    folder: workdir === "temp" ? undefined : folder,
    writes: workdir === "here",
  };
  const sandbox = isSandboxed
    ? await import("../features/sandbox/sandbox.ts")
    : undefined;
  await sandbox?.requireSandbox(needs);
  if (sandbox && workdir !== "copy") return await sandbox.openSandbox(needs);
  const folders = [...paths.map(dirname), requireFolder(folder)];
  const copy = await options.copies.take({ folders, isSandboxed }, options);
  try {
    const host = await sandbox?.openSandbox({ ...needs, copy });
    return inCopy(host ?? THIS_MACHINE, copy);
  } catch (error) {
    copy.release();
    throw error;
  }
}
