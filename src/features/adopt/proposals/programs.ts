/** Proposals for a program that is not found. */
import { basename, dirname, extname, join, relative } from "node:path";
import { packageOf } from "../../../core/adapter/advice.ts";
import { shellQuote } from "../../../core/os/quote.ts";
import type { Step } from "../../../core/read/steps.ts";
import type { Offer } from "../offer.ts";
import { callsOf, failuresOf, missing, type Page } from "../page.ts";

const PROGRAM_FOLDERS =
  "bin exe scripts . build target/release target/debug node_modules/.bin .venv/bin"
    .split(" ");

const PROGRAM_NAME = /^\w[\w.-]*$/;

const INTERPRETERS: Readonly<Record<string, string>> = {
  ".sh": "sh",
  ".bash": "bash",
  ".py": "python3",
  ".js": "node",
  ".cjs": "node",
  ".mjs": "node",
  ".rb": "ruby",
  ".pl": "perl",
};

/** The target of a link in Markdown, reStructuredText or AsciiDoc. */
const LINK = /(?:\]\(|<|link:)([\w./-]+)(?=[)>[#])/g;

/** The failures for want of each program. */
function lacking(page: Page): Map<string, Step[]> {
  const groups = Map.groupBy(
    failuresOf(page),
    (each) => missing(each, "program") ?? "",
  );
  return new Map(
    [...groups].filter(([name]) => PROGRAM_NAME.test(name))
      .map(([name, failures]) => [name, failures.map(({ step }) => step)]),
  );
}

/** A shell's word for a path of the project. Where git can find the top, it serves a page in any folder. */
function wordFor({ project, path }: Page, file: string): string {
  const [start, rest] = project.kindOf(".git")
    ? ['$(git -C "$REHEARSE_DOC_DIR" rev-parse --show-toplevel)', file]
    : ["$REHEARSE_DOC_DIR", relative(dirname(path), file) || "."];
  return `"${start}"/${/^[\w./-]+$/.test(rest) ? rest : shellQuote(rest)}`;
}

/** The shell command that runs one of the project's files, if it can be run. */
function runnerOf(page: Page, file: string): string | undefined {
  const kind = page.project.kindOf(file);
  const program = kind === "program" ? "" : INTERPRETERS[extname(file)];
  if (!kind || kind === "folder" || program === undefined) return undefined;
  return `${program} ${wordFor(page, file)}`.trim();
}

/** A setup that makes a function of the program's name. */
function functionOffer(
  why: string,
  targets: readonly Step[],
  name: string,
  runner: string,
): Offer {
  const script = [`${name}() { ${runner} "$@"; }`];
  return {
    why,
    targets,
    options: { setup: { [targets[0].scope.shell.name]: script } },
  };
}

/** The runner of an entry under `bin` in package.json, or under `scripts` in pyproject.toml. */
function entryFor(page: Page, name: string): string | undefined {
  const { bin, folder = ".", name: own } = packageOf(page) ?? {};
  const file = typeof bin === "string" && basename(String(own)) === name
    ? bin
    : Object(bin)[name];
  if (typeof file === "string") return runnerOf(page, join(folder, file));
  const line = page.project.read("pyproject.toml")?.split("\n").find((line) =>
    line.split("=")[0].trim().replaceAll('"', "") === name
  );
  const [, module, main] = /= *["']([\w.]+):(\w+)["']/.exec(line ?? "") ?? [];
  const root = page.project.kindOf("src") ? "src" : ".";
  return main &&
    `PYTHONPATH=${
      wordFor(page, root)
    } python3 -c 'import sys, ${module}; sys.argv[0] = "${name}"; sys.exit(${module}.${main}())'`;
}

function folderWith({ project }: Page, name: string): string | undefined {
  return PROGRAM_FOLDERS.find((folder) =>
    project.kindOf(join(folder, name)) === "program"
  );
}

/** Whether the step calls a program that the project holds or declares. */
export function callsOwnProgram(page: Page, step: Step): boolean {
  const name = callsOf(step)[0]?.words[0] ?? "";
  return PROGRAM_NAME.test(name) &&
    Boolean(folderWith(page, name) ?? entryFor(page, name));
}

/** The project holds the program, or says what it is. */
export function* projectProgram(page: Page): Generator<Offer> {
  for (const [name, targets] of lacking(page)) {
    const why = `the project's own ${name}`;
    const folder = folderWith(page, name);
    if (folder) yield { why, targets, options: { path: [folder] } };
    const runner = entryFor(page, name);
    if (runner) yield functionOffer(why, targets, name, runner);
  }
}

/** The page calls an example file by a name of its own, and links to that file last before the first call. */
export function* linkedExample(page: Page): Generator<Offer> {
  for (const [name, steps] of lacking(page)) {
    const above = page.document.source.lines.slice(0, steps[0].line).join("\n");
    const runner = [...above.matchAll(LINK)]
      .map(([, target]) => join(dirname(page.path), target))
      .flatMap((file) => !file.startsWith("..") && runnerOf(page, file) || [])
      .at(-1);
    const why = "the example file that the page links to";
    if (runner) yield functionOffer(why, steps, name, runner);
  }
}
