/** Writes what was proved, and completes the baseline until a plain run passes. */
import { openProject } from "../../app/project.ts";
import { statOf } from "../../core/os/text_file.ts";
import { writeWhole } from "../../core/os/replace_text.ts";
import { type FileResult, statusOf } from "../../report/results.ts";
import { type BaselineChange, changeBaseline } from "../baseline/file.ts";
import type { Adopted } from "./adoption.ts";
import { pagesAfter } from "./evidence.ts";
import { onOwnRepository } from "./history.ts";
import { entriesFrom } from "./observations.ts";
import { CONFIG } from "./survey.ts";
import type { Runner } from "./trials.ts";

/** Each failure that a plain run finds joins the baseline, so more are seldom needed. */
const MOST_PLAIN_RUNS = 4;

function saveBaseline({ log, tutorials }: Adopted, baseline: string) {
  const files = new Map(log.map((file) => [file.path, file]));
  const views = tutorials.map((pages) => pagesAfter(pages, { files }));
  const unsteady = new Set(views.flatMap((one) => [...onOwnRepository(one)]));
  const changes = [...Map.groupBy(log, ({ path }) => path)].map(
    ([path, runs]): BaselineChange => [path, () => entriesFrom(runs, unsteady)],
  );
  return changeBaseline(baseline, changes);
}

/** Writes both files, or neither. */
export async function save(adopted: Adopted, baseline: string): Promise<void> {
  const isNew = !statOf(baseline);
  await saveBaseline(adopted, baseline);
  await writeWhole(CONFIG, undefined, adopted.config).catch((error) => {
    if (isNew) Deno.removeSync(baseline);
    throw error;
  });
}

/** Runs the saved config until it exits 0. A page may see the two new files, or fail by chance. */
export async function runUntilGreen(
  adopted: Adopted,
  baseline: string,
  runner: Runner,
): Promise<FileResult[]> {
  const project = await openProject({ paths: [], flags: {}, locate: String });
  for (let count = 1;; count++) {
    const files = await runner(project, "a plain run");
    adopted.log.push(...files.filter(({ commands }) => commands.length > 0));
    await saveBaseline(adopted, baseline);
    if (statusOf(files, true) !== 1 || count === MOST_PLAIN_RUNS) return files;
  }
}
