/** When `compat: pytest` is tried by --adopt, or hinted at. What a project's settings say is left to pytest. */
import { foldersAbove, type ProjectFiles } from "../../core/adapter/advice.ts";
import type { Step } from "../../core/read/steps.ts";
import { Noted } from "./config_text.ts";
import type { Page } from "./page.ts";

const OWN_FILES = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];
const SHARED_FILES = ["pyproject.toml", "tox.ini", "setup.cfg"];
const SECTION = /^\s*\[(tool[.:])?pytest\b/m;

export const UNDER_PYTEST = {
  compat: new Noted(
    "pytest",
    "the project's fixtures and pytest settings apply",
  ),
};

/** Under these variables, pytest's plug-in skips the files that `collect_ignore` lists, and gives this reason. */
export const OBEYS_COLLECT_IGNORE = { REHEARSE_COLLECT_IGNORE: "obey" };
export const IGNORED = "pytest's collect_ignore lists it";

function isDoctest(step: Step): boolean {
  return step.kind === "command" && step.adapter.name === "python" &&
    step.opening !== undefined;
}

function isBesideConftest({ path, project }: Page): boolean {
  return foldersAbove(path).some((folder) =>
    project.kindOf(`${folder}/conftest.py`)
  );
}

/** The hint of a failure, behind one for the option if a conftest.py may be what its example lacks. */
export function withPytestHint(
  hint: string | undefined,
  step: Step,
  page: Page,
): string | undefined {
  if (
    page.document.settings.compat || !isDoctest(step) || !isBesideConftest(page)
  ) return hint;
  const own = "if it needs conftest.py, set compat: pytest in rehearse.yaml";
  return hint ? `${own}; otherwise, ${hint}` : own;
}

function hasSettings(project: ProjectFiles): boolean {
  return OWN_FILES.some(project.kindOf) ||
    SHARED_FILES.some((name) => SECTION.test(project.read(name) ?? ""));
}

export function mayRunInPytest(page: Page): boolean {
  const { document, project } = page;
  return (document.settings.compat ?? "pytest") === "pytest" &&
    document.steps.some(isDoctest) &&
    (isBesideConftest(page) || hasSettings(project) ||
      ["test", "tests"].some((name) => project.kindOf(`${name}/conftest.py`)));
}
