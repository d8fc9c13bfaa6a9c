/** What a project's settings and its layout give to its examples. They are read as text, and never run. */
import {
  type Advice,
  foldersAbove,
  type Need,
  usesOf,
} from "../../src/core/adapter/advice.ts";
import { dedent } from "../../src/core/model/source.ts";

const SPHINX_CONFIGS = ["docs", "doc", "docs/source", "doc/source", "."].map((
  folder,
) => `${folder}/conf.py`.replace("./", ""));

const GLOBAL_SETUP = /^doctest_global_setup *= *r?("""|'''|"|')\\?([^]*?)\1/m;
const FLAGS = /^doctest_default_flags *=((?:[\s()|A-Z\d_]|doctest\.|#.*$)*)$/m;
const PYTEST_CONFIGS = [
  "pytest.ini",
  "pytest.toml",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];
const PYTEST_SECTION = /^\s*\[(tool[.:])?pytest\b/m;
const NOT_A_PACKAGE = /^(tests?|docs?|examples?|benchmarks?|scripts|tools)$/;

/** A line that finds a folder of the project from its top, or from a page's folder below that. */
function pathTo(folder: string): string {
  return `import sys; sys.path += ["../" * up + ${
    JSON.stringify(folder)
  } for up in range(4)]`;
}

const USUAL_IMPORTS =
  "numpy as np,pandas as pd,matplotlib.pyplot as plt,collections,datetime,functools,io,itertools,json,math,operator,os,random,re,sys,time"
    .split(",");

function* fromSphinx({ project }: Need): Generator<Advice> {
  for (const path of SPHINX_CONFIGS) {
    const [, quote, text] = GLOBAL_SETUP.exec(project.read(path) ?? "") ?? [];
    if (!text) continue;
    const lines = text.split(quote.length === 1 ? "\\n" : "\n");
    const setup = [dedent(lines).join("\n").trim()];
    yield { why: `doctest_global_setup in ${path}`, setup };
  }
}

/** The project's packages, the likeliest first. */
function packagesOf({ project, path, name }: Need): string[] {
  const named = /^name *= *["']?([\w-]+)/m.exec(
    project.read("pyproject.toml") ?? project.read("setup.cfg") ?? "",
  )?.[1].replaceAll("-", "_").toLowerCase();
  const parts = path.replace(/\.py$/, "").split("/");
  const rank = (each: string) =>
    parts.includes(each) ? 0 : each.toLowerCase() === named ? 1 : 2;
  return [".", "src"].flatMap((folder) => [
    ...project.foldersIn(folder).filter((each) =>
      project.kindOf(`${folder}/${each}/__init__.py`)
    ),
    ...[name, named, parts.at(-1)].flatMap((each) =>
      each && project.kindOf(`${folder}/${each}.py`) ? each : []
    ),
  ]).filter((each) => /^\w+$/.test(each) && !NOT_A_PACKAGE.test(each))
    .sort((a, b) => rank(a) - rank(b));
}

function fromImport(need: Need): Advice[] {
  const { name = "" } = need;
  const own = packagesOf(need);
  const hasMembers = usesOf(need).includes(".");
  const usual = USUAL_IMPORTS.find((each) => each.split(" ").at(-1) === name);
  const why = "the package, under the examples' name for it";
  if (own.includes(name)) return [{ why, setup: [`import ${name}`] }];
  if (hasMembers && usual) {
    const why = "a module that the examples take for granted";
    return [{ why, setup: [`import ${usual}`] }];
  }
  if (own.length === 0) return [];
  const names = {
    why: "the package's own names",
    setup: [`from ${own[0]} import *`],
  };
  const alias = { why, setup: [`import ${own[0]} as ${name}`] };
  if (!hasMembers) return [names];
  // A short name is likelier an alias than one of the package's own.
  return name.length <= 3 ? [alias, names] : [names, alias];
}

/** A page may quote a file that stands beside it, and use what that defines: `Basket` from `basket.py`. */
function* fromNeighbour({ name = "", path, project }: Need): Generator<Advice> {
  const [folder, module] = [foldersAbove(path)[0], name.toLowerCase()];
  const text = path.endsWith(".py")
    ? ""
    : project.read(`${folder}/${module}.py`);
  if (!RegExp(`^(def|class) ${name}\\b`, "m").test(text ?? "")) return;
  const setup = [pathTo(folder), `from ${module} import ${name}`];
  yield { why: "a file beside a page", setup };
}

/** Sphinx's flags, and pytest if the project has settings for it. What those say is left to pytest. */
function* fromTools({ path, project, isPrompted }: Need): Generator<Advice> {
  for (const path of SPHINX_CONFIGS) {
    const flags = FLAGS.exec(project.read(path) ?? "")?.[1]
      .replace(/#.*/g, "").match(/\b(?!REPORT_|DONT_)[A-Z][A-Z\d_]+/g);
    const why = `doctest's flags in ${path}`;
    if (flags) yield { why, options: { "doctest-flags": flags } };
  }
  const hasConftest = (folder: string) =>
    project.kindOf(`${folder}/conftest.py`);
  const isBesideConftest = foldersAbove(path).some(hasConftest);
  const usesPytest = isBesideConftest || ["test", "tests"].some(hasConftest) ||
    PYTEST_CONFIGS.flatMap((name) => [name, `.${name}`])
      .some((name) => PYTEST_SECTION.test(project.read(name) ?? ""));
  if (!isPrompted || !usesPytest) return;
  const hint = "if it needs conftest.py, set compat: pytest in rehearse.yaml";
  const why = "the project's fixtures and pytest settings apply";
  yield { why, options: { compat: "pytest" }, ...isBesideConftest && { hint } };
}

/** The part of a setup that finds a module under src/, if it is there. It may not be installed. */
function pathFor({ project }: Need, module = ""): string[] {
  const files = [`src/${module}/__init__.py`, `src/${module}.py`];
  return files.some(project.kindOf) ? [pathTo("src")] : [];
}

export function advise(need: Need): Advice[] {
  const { name, module } = need;
  if (module !== undefined) {
    const setup = pathFor(need, module.split(".")[0]);
    return setup.length > 0
      ? [{ why: "the package is not installed", setup }]
      : [];
  }
  if (name === undefined) return [...fromTools(need)];
  if (!/^\w+$/.test(name)) return [];
  const path = pathFor(need, packagesOf(need)[0]);
  return [...fromSphinx(need), ...fromNeighbour(need), ...fromImport(need)]
    .map(({ why, setup = [] }) => ({ why, setup: [...path, ...setup] }));
}
