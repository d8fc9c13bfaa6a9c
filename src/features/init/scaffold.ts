import { join, relative } from "node:path";
import configText from "./rehearse.yaml" with { type: "text" };
import workflowText from "./workflow.yaml" with { type: "text" };
import { nearestConfig } from "../../core/config/config_file.ts";
import type { Options } from "../../core/model/options.ts";
import { projectOf } from "../../core/os/project_folder.ts";
import { readText, statOf } from "../../core/os/text_file.ts";
import { writeWhole } from "../../core/os/write_whole.ts";
import { withHook } from "./pre_commit.ts";

export interface Scaffolded {
  readonly path: string;
  readonly action: "created" | "updated" | "kept";
}

/** The value of `--formats`, if it is given. */
type Formats = Options["formats"];

const WORKFLOWS = [
  ".github/workflows/rehearse.yml",
  ".github/workflows/rehearse.yaml",
];
const PRE_COMMIT = ".pre-commit-config.yaml";

/** Writes the first of these paths, unless one of them exists. */
async function create(paths: string[], text: string): Promise<Scaffolded> {
  const existing = paths.find(statOf);
  if (existing) return { path: existing, action: "kept" };
  await writeWhole(paths[0], undefined, text);
  return { path: paths[0], action: "created" };
}

function configWith(formats: Formats): string {
  return formats === undefined ? configText : configText
    .replace(/^files: .*/m, "files: [.]")
    .replace(/^# formats: .*/m, `formats: [${[formats].flat().join(", ")}]`);
}

async function addHook(): Promise<Scaffolded> {
  const path = PRE_COMMIT;
  if (!statOf(path)) return create([path], withHook("", path));
  const before = readText(path);
  const after = withHook(before, path);
  await writeWhole(path, before, after);
  return { path, action: after === before ? "kept" : "updated" };
}

/** The top of the repository, if the current folder is below it. GitHub and pre-commit look for their files only there. */
export function repositoryAbove(): string | undefined {
  const top = projectOf(Deno.cwd());
  return top !== Deno.cwd() && statOf(join(top, ".git"))
    ? relative(".", top)
    : undefined;
}

/** The steps of `--init`, in the current folder. One may fail without the others. */
export function scaffolding(
  formats: Formats,
): (() => Promise<Scaffolded>)[] {
  // A new config would hide one in a folder above.
  const config = () =>
    create([nearestConfig(Deno.cwd()) ?? "rehearse.yaml"], configWith(formats));
  return repositoryAbove()
    ? [config]
    : [config, () => create(WORKFLOWS, workflowText), addHook];
}
