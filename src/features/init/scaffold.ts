import { join, relative } from "node:path";
import configText from "./rehearse.yaml" with { type: "text" };
import workflowText from "./workflow.yaml" with { type: "text" };
import { nearestConfig } from "../../core/config/config_file.ts";
import { listOf } from "../../core/config/settings.ts";
import type { Options } from "../../core/model/options.ts";
import { projectOf } from "../../core/os/project_folder.ts";
import { statOf } from "../../core/os/text_file.ts";
import { withHook } from "./pre_commit.ts";

/** From a file's present text, if it exists, to its new one. */
type Scaffold = (text: string | undefined) => string;

const WORKFLOW = ".github/workflows/rehearse";
const PRE_COMMIT = ".pre-commit-config.yaml";

/** The top of the repository, if the current folder is below it. GitHub and pre-commit look for their files only there. */
export function repositoryAbove(): string | undefined {
  const top = projectOf(Deno.cwd());
  const isBelow = top !== Deno.cwd() && statOf(join(top, ".git"));
  return isBelow ? relative(".", top) : undefined;
}

/** The files of `--init`, by their paths. */
export function scaffolding(formats: Options["formats"]) {
  const config = formats === undefined ? configText : configText
    .replace(/^files: .*/m, "files: [.]")
    .replace(/^# formats: .*/m, `formats: [${listOf(formats).join(", ")}]`);
  const ending = statOf(`${WORKFLOW}.yaml`) ? "yaml" : "yml";
  const files: [string, Scaffold][] = [
    // A new config would hide one in a folder above.
    [nearestConfig(Deno.cwd()) ?? "rehearse.yaml", (text = config) => text],
    [`${WORKFLOW}.${ending}`, (text = workflowText) => text],
    [PRE_COMMIT, (text = "") => withHook(text, PRE_COMMIT)],
  ];
  return repositoryAbove() ? files.slice(0, 1) : files;
}
