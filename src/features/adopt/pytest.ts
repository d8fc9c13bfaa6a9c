/** When `compat: pytest` is chosen by --adopt, or hinted at. */
import type { Advice } from "../../core/adapter/advice.ts";
import type { Step } from "../../core/read/steps.ts";
import { summarize } from "../../report/results.ts";
import { adviceFor, type Page } from "./page.ts";
import type { Survey } from "./survey.ts";
import type { TrialRunner } from "./trials.ts";

/** Under this variable, pytest's plug-in skips the files that `collect_ignore` lists, and gives this reason. */
const OBEY = { env: { REHEARSE_COLLECT_IGNORE: "obey" } };
const IGNORED = "pytest's collect_ignore lists it";

/** What the step's adapter says of running it inside pytest. Where that is chosen already, it needs no hint. */
export function pytestAdvice(page: Page, step: Step): Advice[] {
  const { compat } = page.document.settings;
  return adviceFor(page, step)
    .filter(({ options }) => options?.compat === (compat ?? "pytest"))
    .map((advice) => compat ? { ...advice, hint: undefined } : advice);
}

/** The run with no offer: inside the project's pytest, unless that cannot start, or fewer outputs match there. */
export async function firstRun(
  { pages, base, left }: Survey,
  trials: TrialRunner,
) {
  async function run(base: Survey["base"], doing: string, flags = {}) {
    const rest = pages.filter(({ path }) => !left.has(path));
    const first = await trials.run(
      base,
      [{ pages: rest, offers: [] }],
      doing,
      flags,
    );
    const files = [...first.files.values()];
    return { base, first, files, compared: summarize(files).compared };
  }
  const [advice] = pages.flatMap((page) =>
    page.document.steps.flatMap((step) => pytestAdvice(page, step))
  );
  if (!advice) return await run(base, "as written");
  // This run comes first, so that no other imports a module which the project shuns.
  const clause = { options: {}, ...advice };
  const inside = await run([...base, clause], "inside pytest", OBEY);
  for (const { path, commands } of inside.files) {
    if (commands.some((one) => one.reason === IGNORED)) left.set(path, IGNORED);
  }
  const plain = await run(base, "as written");
  const fails = plain.files.some(({ path, error }) =>
    !error && inside.first.files.get(path)?.error
  );
  return fails || inside.compared < plain.compared ? plain : inside;
}
