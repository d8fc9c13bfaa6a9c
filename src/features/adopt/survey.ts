/** Reads a project for --adopt, and saves what was proved. */
import { relative } from "node:path";
import type { Survey } from "./adoption.ts";
import { type Config, Noted, plain } from "./config_text.ts";
import { type Page, pageOf } from "./page.ts";
import { projectFiles } from "./project_files.ts";
import { reasonIn } from "./scope.ts";
import type { Entry } from "../baseline/entry.ts";
import { BaselineFile } from "../baseline/file.ts";
import { toLayer } from "../../core/config/layer.ts";
import { formatNameOf, FORMATS } from "../../formats/index.ts";
import { loadValues } from "../../core/match/values.ts";
import { RehearseError } from "../../core/model/errors.ts";
import { statOf } from "../../core/os/text_file.ts";
import { tryToLoad } from "../../app/load.ts";
import { openProject, type Project } from "../../app/project.ts";

export const CONFIG = "rehearse.yaml";
export const BASELINE = "rehearse.baseline.json";

/** Pages that are not for the project's users. Each pattern matches a path up to the end of the file or the folder to leave out. */
const NOT_FOR_USERS = Object.entries({
  "it tells of earlier versions":
    /^(.*\/)?(change(log|s)|history|news|release[-_]?notes)(\.\w+)?$/i,
  "it is for contributors":
    /^(.*?\/)??((contribut(e|ing|ors?)|hacking|development)(?=\/)|(contribut(e|ing|ors?)([-_]guide\w*)?|hacking|develop(ing|ment)|maintain(ers|ing)|releasing|release([-_]proce\w+)?|agents|claude)\.\w+$)/i,
});

/** The project as it would be with this config. */
export function projectWith(
  config: Config,
  paths: readonly string[] = [],
): Promise<Project> {
  const locate = () => CONFIG;
  const layer = toLayer(plain(config), {
    folder: Deno.cwd(),
    locate,
  });
  return openProject({ paths, flags: {}, locate, config: layer });
}

function baseFor(flags: Config, hasSandbox: boolean): Config {
  return {
    ...hasSandbox && {
      sandbox: new Noted(
        true,
        "no network, and only a scratch copy to write in",
      ),
    },
    baseline: new Noted(BASELINE, "known failures, which do not fail the run"),
    ...Object.fromEntries(
      Object.entries(flags).map((
        [name, value],
      ) => [name, new Noted(value, `from --${name}`)]),
    ),
  };
}

/** Reads every document, and runs nothing. `flags` are options that the config must hold too. */
export async function survey(
  paths: readonly string[],
  flags: Config,
  hasSandbox: boolean,
  onNotice: (message: string) => void,
): Promise<Survey> {
  const base = baseFor(flags, hasSandbox);
  const everything = await projectWith(
    { formats: Object.keys(FORMATS), ...base },
    paths.length > 0 ? paths : flags.files ? [] : ["."],
  );
  everything.notices.forEach(onNotice);
  await loadValues();
  const project = projectFiles(Deno.cwd());
  const named = [...paths, ...[flags.files ?? []].flat().map(String)]
    .map((path) => relative(".", path) || ".");
  const pages: Page[] = [];
  const prose: string[] = [];
  const left = new Map<string, string>();
  for (const found of everything.files) {
    const path = relative(".", found.path);
    if (found.fault || !statOf(path)) {
      throw new RehearseError(
        `${found.path}: ${found.fault ?? "no such file or folder"}`,
      );
    }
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
  return { pages, prose, left, named, base };
}

export async function saveBaseline(
  path: string,
  entries: ReadonlyMap<string, readonly Entry[]>,
): Promise<void> {
  const baseline = new BaselineFile(path);
  entries.forEach((own, document) => baseline.set(document, own));
  await baseline.save();
}
