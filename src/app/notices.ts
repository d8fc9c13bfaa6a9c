import { dirname, resolve } from "node:path";
import { rulesOf } from "../core/config/rules.ts";
import type { Document } from "../core/read/read.ts";
import { isExample } from "../core/read/steps.ts";
import { statOf } from "../core/os/text_file.ts";
import { formatNameOf, FORMATS } from "../formats/index.ts";
import { tryToLoad } from "./load.ts";
import type { Project } from "./project.ts";

/** A file in the folder that has examples, in a format that the run does not take. */
async function otherFormatIn(
  folder: string,
  project: Project,
): Promise<string | undefined> {
  const { findFiles } = await import("./find_files.ts");
  for (const found of findFiles(folder, Object.keys(FORMATS))) {
    if (project.has(found.path) || !project.isWanted(found.path)) continue;
    const loaded = await tryToLoad(found, project, false);
    if ("steps" in loaded && loaded.steps.length + loaded.unread.length > 0) {
      return found.path;
    }
  }
}

/** Adds the absolute path, and each folder above it. */
function addWithFolders(paths: Set<string>, path: string): void {
  for (; !paths.has(path); path = dirname(path)) paths.add(path);
}

/** Follows a run's documents, to warn of a rule that selects no block, and of a named path in which nothing is checked. */
export class Notices {
  readonly #unusedRules: Set<string>;
  /** The files, and the folders, that hold an example. */
  readonly #read = new Set<string>();
  readonly #unread = new Set<string>();
  readonly #found = new Set<string>();

  constructor(readonly project: Project) {
    // In a run over some files only, the others may need the rule.
    const rules = project.isWhole ? project.layers.flatMap(rulesOf) : [];
    this.#unusedRules = new Set(rules.map(({ place }) => place));
  }

  add({ path, rules = [], usedRules, steps, unread }: Document): void {
    for (const { place } of rules) {
      if (place.startsWith(`${path}:`)) this.#unusedRules.add(place);
    }
    for (const place of usedRules) this.#unusedRules.delete(place);
    addWithFolders(this.#found, resolve(path));
    if (steps.some(isExample)) addWithFolders(this.#read, resolve(path));
    if (unread.length > 0) addWithFolders(this.#unread, resolve(path));
  }

  async all(): Promise<string[]> {
    const { project } = this;
    const notices = [...this.#unusedRules].map((place) =>
      `${place}: this rule selects no block`
    );
    // A run that reads nothing says so itself, and the summary counts for the config's files.
    const tellsUnread = this.#read.size > 0 && !project.isWhole;
    for (const path of project.named) {
      if (this.#read.has(resolve(path))) continue;
      const isFolder = statOf(path)?.isDirectory;
      const other = isFolder && await otherFormatIn(path, project);
      if (other) {
        const format = formatNameOf(other);
        notices.push(
          `no example in ${path} is checked: to read files such as ${other}, add ${format} to the option formats`,
        );
      } else if (tellsUnread && this.#unread.has(resolve(path))) {
        notices.push(`no example in ${path} is read: --list says why`);
      } else if (tellsUnread && isFolder && !this.#found.has(resolve(path))) {
        notices.push(`no file in ${path} is checked: name the files to read`);
      }
    }
    return notices;
  }
}
