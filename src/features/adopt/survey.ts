/** Reads a project for --adopt, and runs nothing. */
import { relative } from "node:path";
import { tryToLoad } from "../../app/load.ts";
import { openProject, type Project } from "../../app/project.ts";
import { toLayer } from "../../core/config/layer.ts";
import { listOf } from "../../core/config/settings.ts";
import { parseYaml } from "../../core/config/yaml.ts";
import { loadValues } from "../../core/match/values.ts";
import { RehearseError } from "../../core/model/errors.ts";
import { statOf } from "../../core/os/text_file.ts";
import { formatNameOf, FORMATS } from "../../formats/index.ts";
import { configText } from "./config.ts";
import type { Clause } from "./offer.ts";
import { type Page, pageOf } from "./page.ts";
import { projectFiles } from "./project_files.ts";

/** A project that is to be adopted. Paths start at its top. */
export interface Survey {
  /** The documents that have a code block. */
  readonly pages: readonly Page[];
  /** The pages that are no source code, also those with no code block. */
  readonly prose: readonly string[];
  /** The paths that the user named. */
  readonly named: readonly string[];
  /** Why each file or folder is left out. */
  readonly left: Map<string, string>;
  /** The options that need no proof. */
  readonly base: readonly Clause[];
  readonly baseline: string;
}

export const CONFIG = "rehearse.yaml";
export const SANDBOX: Clause = {
  why: "no network, and only a scratch copy to write in",
  options: { sandbox: true },
};

/** Pages that are not for the project's users. Each pattern matches a path up to the end of the file or the folder to leave out. */
const NOT_FOR_USERS = Object.entries({
  "it tells of earlier versions":
    /^(.*\/)?(change(log|s)|history|news|release[-_]?notes)(\.\w+)?$/i,
  "it is for contributors":
    /^(.*?\/)??((contribut(e|ing|ors?)|hacking|development)(?=\/)|(contribut(e|ing|ors?)([-_]guide\w*)?|hacking|develop(ing|ment)|maintain(ers|ing)|releasing|release([-_]proce\w+)?|agents|claude)\.\w+$)/i,
});

/** The project as it would be with this text for its config. */
export function projectWith(
  text: string,
  paths: readonly string[],
  flags: object,
): Promise<Project> {
  const { value, locate } = parseYaml(text, CONFIG);
  const config = toLayer(value, { folder: Deno.cwd(), locate });
  return openProject({ paths, flags, locate, config });
}

/** The first line of a document's error, without its path. */
export function reasonIn(path: string, error: string): string {
  return error.replace(`${path}:`, "").replace(/^(?=\d)/, "line ").trim()
    .split("\n")[0];
}

/** Reads every document in the paths, or else in the whole folder. `flags` are options that the config must hold too. */
export async function survey(
  paths: readonly string[],
  { files = [], ...flags }: Readonly<Record<string, unknown>>,
  hasSandbox: boolean,
  onNotice: (message: string) => void,
): Promise<Survey> {
  const baseline = String(flags.baseline ?? "rehearse.baseline.json");
  const base: Clause[] = [
    ...hasSandbox ? [SANDBOX] : [],
    { why: "known failures, which do not fail the run", options: { baseline } },
    ...Object.entries(flags).map(([name, value]) => (
      { why: `from --${name}`, options: { [name]: value } }
    )),
  ];
  const named = [...paths, ...listOf(files).map(String)]
    .map((path) => relative(".", path) || ".");
  const everything = await projectWith(
    configText(base, []),
    named.length > 0 ? named : ["."],
    { formats: flags.formats ?? Object.keys(FORMATS) },
  );
  everything.notices.forEach(onNotice);
  await loadValues();
  const project = projectFiles(Deno.cwd());
  const pages: Page[] = [];
  const prose: string[] = [];
  const left = new Map<string, string>();
  for (const found of everything.files) {
    const path = relative(".", found.path);
    const fault = found.fault ?? (!statOf(path) && "no such file or folder");
    if (fault) throw new RehearseError(`${found.path}: ${fault}`);
    const document = await tryToLoad({ path }, everything);
    if (!("steps" in document)) {
      left.set(path, reasonIn(path, document.error ?? ""));
      continue;
    }
    const page = pageOf(document, Deno.cwd(), project);
    const isProse = !FORMATS[formatNameOf(path)].isModule;
    const [aside] = NOT_FOR_USERS.flatMap(([why, pattern]) => {
      const name = isProse && pattern.exec(path)?.[0];
      const isAsked = named.some((each) => `${each}/`.startsWith(`${name}/`));
      return name && !isAsked ? { name, why } : [];
    });
    if (isProse && !aside) prose.push(path);
    if (page.samples.size === 0) continue;
    if (aside) left.set(aside.name, aside.why);
    else pages.push(page);
  }
  return { pages, prose, left, named, base, baseline };
}
