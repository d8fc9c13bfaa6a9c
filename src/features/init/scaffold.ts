import { join, relative } from "node:path";
import configText from "./rehearse.yaml" with { type: "text" };
import workflowText from "./workflow.yaml" with { type: "text" };
import { nearestConfig } from "../../core/config/config_file.ts";
import { listOf } from "../../core/config/settings.ts";
import type { Options } from "../../core/model/options.ts";
import { projectOf } from "../../core/os/project_folder.ts";
import { statOf } from "../../core/os/text_file.ts";
import { withHook } from "./pre_commit.ts";

/** The top of the repository, if the current folder is below it. GitHub and pre-commit look for their files only there. */
export function repositoryAbove(): string | undefined {
  const top = projectOf(Deno.cwd());
  const isBelow = top !== Deno.cwd() && statOf(join(top, ".git"));
  return isBelow ? relative(".", top) : undefined;
}

/** The files of `--init` by their paths, each with a function from its present text, if it exists, to its new one. */
export function scaffolding(formats: Options["formats"]) {
  const config = formats === undefined ? configText : configText
    .replace(/^files: .*/m, "files: [.]")
    .replace(/^# formats: .*/m, `formats: [${listOf(formats).join(", ")}]`);
  const workflow = ".github/workflows/rehearse";
  const files: [string, (text: string | undefined, path: string) => string][] =
    [
      // A new config would hide one in a folder above.
      [nearestConfig(Deno.cwd()) ?? "rehearse.yaml", (text = config) => text],
      [
        [`${workflow}.yaml`].find(statOf) ?? `${workflow}.yml`,
        (text = workflowText) => text,
      ],
      [".pre-commit-config.yaml", (text = "", path) => withHook(text, path)],
    ];
  return repositoryAbove() ? files.slice(0, 1) : files;
}
