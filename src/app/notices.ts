/** Warns of a rule that selects no block, and of a named path in which nothing is checked. */
import { resolve } from "node:path";
import { rulesOf } from "../core/config/rules.ts";
import type { Document } from "../core/read/read.ts";
import { isExample } from "../core/read/steps.ts";
import { isInside, statOf } from "../core/os/text_file.ts";
import { formatNameOf, FORMATS } from "../formats/index.ts";
import { tryToLoad } from "./load.ts";
import type { Project } from "./project.ts";

const hasExample = ({ steps }: Document) => steps.some(isExample);

function idleRules(project: Project, documents: readonly Document[]): string[] {
  const used = new Set(documents.flatMap(({ usedRules }) => [...usedRules]));
  // In a run over some files only, the others may need the config's rule.
  const shared = project.isWhole ? project.layers.flatMap(rulesOf) : [];
  const own = documents.flatMap(({ path, rules = [] }) =>
    rules.filter(({ place }) => place.startsWith(`${path}:`))
  );
  const places = new Set([...shared, ...own].map(({ place }) => place));
  return [...places].filter((place) => !used.has(place));
}

/** Names a file in the folder that has examples, in a format that the run does not take. */
async function otherFormatIn(folder: string, project: Project) {
  const { findFiles } = await import("./find_files.ts");
  for (const found of findFiles(folder, Object.keys(FORMATS))) {
    const { path } = found;
    if (project.has(path) || !project.isWanted(path)) continue;
    const loaded = await tryToLoad(found, project, false);
    if ("steps" in loaded && loaded.steps.length + loaded.unread.length > 0) {
      const format = formatNameOf(path);
      return `no example in ${folder} is checked: to read files such as ${path}, add ${format} to the option formats`;
    }
  }
}

export async function noticesOf(
  project: Project,
  documents: readonly Document[],
): Promise<string[]> {
  const notices = idleRules(project, documents)
    .map((place) => `${place}: this rule selects no block`);
  const byPath = Map.groupBy(documents, ({ path }) => resolve(path));
  // A run that reads nothing says so itself, and the summary counts for the config's files.
  const tellsUnread = !project.isWhole && documents.some(hasExample);
  for (const path of project.named) {
    const isFolder = statOf(path)?.isDirectory;
    const inside = isFolder
      ? documents.filter((each) => isInside(resolve(each.path), resolve(path)))
      : byPath.get(resolve(path)) ?? [];
    if (inside.some(hasExample)) continue;
    const other = isFolder && await otherFormatIn(path, project);
    if (other) notices.push(other);
    else if (tellsUnread && inside.some(({ unread }) => unread.length > 0)) {
      notices.push(`no example in ${path} is read: --list says why`);
    } else if (tellsUnread && isFolder && inside.length === 0) {
      notices.push(`no file in ${path} is checked: name the files to read`);
    }
  }
  return notices;
}
