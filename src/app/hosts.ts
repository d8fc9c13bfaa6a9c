/** Which documents get the sandbox or a copy of their project. */
import { dirname } from "node:path";
import type { Settings } from "../core/config/settings.ts";
import type { DocumentOptions } from "../core/model/options.ts";
import type { Copies } from "../features/copy/copies.ts";
import { type Copy, type Host, inCopy, THIS_MACHINE } from "../core/os/host.ts";
import { requireFolder } from "../core/os/scratch.ts";
import { isInside, realPathOf } from "../core/os/text_file.ts";
import type { Document } from "../core/read/read.ts";
import type { Plan } from "../core/run/plan.ts";
import type { TakeOptions } from "../features/copy/request.ts";

/** The options that keep a page from writing more than it would under the project's settings alone. */
export function confinement(
  path: string,
  project: Settings,
  page: Settings,
): DocumentOptions {
  const isScratch = ({ workdir }: Settings) =>
    workdir === "auto" ? project.sandbox : workdir !== "here";
  const folderOf = ({ cwd }: Settings) => realPathOf(cwd ?? dirname(path));
  const widens = page.workdir === "here" &&
    (isScratch(project) || !isInside(folderOf(page), folderOf(project)));
  return { sandbox: true, ...widens && { workdir: "copy" } };
}

export interface HostOptions extends TakeOptions {
  readonly copies: Copies;
}

/** Under `workdir: auto` large parts are linked, unless the documents would work in them or install into them. */
async function copyFor(
  documents: readonly Document[],
  start: string,
  isSandboxed: boolean,
  options: HostOptions,
): Promise<Copy> {
  const { packageFolderOf } = await import("../../shells/python/in_copy.ts");
  const folders = [
    ...new Set(documents.map(({ path }) => packageFolderOf(path))),
    requireFolder(start),
  ];
  const commands = documents.flatMap(({ steps, settings }) => [
    ...Object.values(settings.setup),
    ...steps.filter(({ skipReason }) => !skipReason).map(({ text }) => text),
  ]).join("\n");
  const take = (linksLargeParts: boolean) =>
    options.copies.take({ folders, isSandboxed, linksLargeParts }, {
      ...options,
      commands,
    });
  const copy = await take(documents[0].settings.workdir === "auto");
  const { largeParts } = copy;
  const needsAll = largeParts &&
    (folders.some((folder) => !largeParts.copiesWhole(realPathOf(folder))) ||
      (!largeParts.isEmpty && await runsInstaller(documents)));
  if (!needsAll) return copy;
  copy.release();
  return await take(false);
}

async function runsInstaller(documents: readonly Document[]): Promise<boolean> {
  const { risksOfGroup } = await import("../guess/risks.ts");
  return risksOfGroup(documents).some(({ kind }) => kind === "installs");
}

/** Where documents that share their interpreters run. */
export async function hostFor(
  documents: readonly Document[],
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
  const copy = await copyFor(documents, folder, isSandboxed, options);
  try {
    const host = await sandbox?.openSandbox({ ...needs, copy });
    return inCopy(host ?? THIS_MACHINE, copy);
  } catch (error) {
    copy.release();
    throw error;
  }
}
