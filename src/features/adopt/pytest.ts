/** When `compat: pytest` is tried by --adopt, or hinted at. */
import type { Advice } from "../../core/adapter/advice.ts";
import type { Step } from "../../core/read/steps.ts";
import { adviceFor, type Page } from "./page.ts";

/** Under these flags, pytest's plug-in skips the files that `collect_ignore` lists, and gives this reason. */
export const OBEYS_COLLECT_IGNORE = {
  env: { REHEARSE_COLLECT_IGNORE: "obey" },
};
export const IGNORED = "pytest's collect_ignore lists it";

/** What the step's adapter says of running it inside pytest. Where a mode is chosen already, it needs no hint. */
export function pytestAdvice(page: Page, step: Step): Advice[] {
  const { compat } = page.document.settings;
  return adviceFor(page, step).filter(({ options }) =>
    options?.compat === (compat ?? "pytest")
  ).map((advice) => compat ? { ...advice, hint: undefined } : advice);
}
