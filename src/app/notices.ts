/** Warns of a file or a folder that the user names, and in which no example is checked. */
import { resolve } from "node:path";
import type { Document } from "../core/read/read.ts";
import { isExample } from "../core/read/steps.ts";
import { statOf } from "../core/os/text_file.ts";
import { formatNameOf, FORMATS } from "../formats/index.ts";
import { tryToLoad } from "./load.ts";
import type { Project } from "./project.ts";

/** The path, and each folder above it. */
function ancestry(path: string): string[] {
  const parts = resolve(path).split("/");
  return parts.map((_, at) => parts.slice(0, at + 1).join("/") || "/");
}

/** A file in the folder that has examples, in a format that the run does not take. */
async function otherFormatIn(
  folder: string,
  project: Project,
): Promise<string | undefined> {
  const { findFiles } = await import("./find_files.ts");
  const taken = new Set(project.files.map(({ path }) => resolve(path)));
  for (const found of findFiles(folder, { formats: Object.keys(FORMATS) })) {
    if (taken.has(resolve(found.path)) || !project.isWanted(found.path)) {
      continue;
    }
    const loaded = await tryToLoad(found, project, false);
    if ("steps" in loaded && loaded.steps.length + loaded.unread.length > 0) {
      return found.path;
    }
  }
}

export class PassedOver {
  /** The files, and the folders, that hold an example. */
  readonly #read = new Set<string>();
  readonly #unread = new Set<string>();

  constructor(readonly project: Project) {}

  add({ path, steps, unread }: Document): void {
    for (const each of ancestry(path)) {
      if (steps.some(isExample)) this.#read.add(each);
      if (unread.length > 0) this.#unread.add(each);
    }
  }

  async notices(): Promise<string[]> {
    const { project } = this;
    const notices: string[] = [];
    for (const path of project.named) {
      if (this.#read.has(resolve(path))) continue;
      const other = statOf(path)?.isDirectory &&
        await otherFormatIn(path, project);
      if (other) {
        notices.push(
          `no example in ${path} is checked: to read files such as ${other}, add ${
            formatNameOf(other)
          } to the option formats`,
        );
      } else if (
        // A run that reads nothing says so itself, and the summary counts for the config's files.
        this.#unread.has(resolve(path)) && this.#read.size > 0 &&
        !project.isWhole
      ) {
        notices.push(`no example in ${path} is read: --list says why`);
      }
    }
    return notices;
  }
}
