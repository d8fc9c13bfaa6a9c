import { ifOurs } from "../core/model/errors.ts";
import type { Options } from "../core/model/options.ts";
import { readText, statOf } from "../core/os/text_file.ts";
import { writeWhole } from "../core/os/replace_text.ts";
import { repositoryAbove, scaffolding } from "../features/init/scaffold.ts";
import { print, printError } from "./output.ts";

const NEXT_STEPS = `
Next: \`rehearse --list\` shows what would run. The workflow downloads rehearse from
the address in the repository variable REHEARSE_BASE_URL; the hook finds it on PATH.`;

/** Adds a config, a workflow and a pre-commit hook. One may fail without the others. Returns the exit status. */
export async function initCommand(
  formats: Options["formats"],
): Promise<number> {
  let status = 0;
  for (const [path, change] of scaffolding(formats)) {
    try {
      const before = statOf(path) && readText(path);
      const after = change(before);
      await writeWhole(path, before, after);
      const action = before === undefined ? "created" : "updated";
      print(Deno.stdout, [`${after === before ? "kept   " : action} ${path}`]);
    } catch (error) {
      ifOurs(printError)(error);
      status = 2;
    }
  }
  const top = repositoryAbove();
  const elsewhere = `
GitHub reads workflows, and pre-commit its config, only at the top of a repository.
To add those, run: cd ${top} && rehearse --init`;
  if (status === 0) print(Deno.stdout, [top ? elsewhere : NEXT_STEPS]);
  return status;
}
