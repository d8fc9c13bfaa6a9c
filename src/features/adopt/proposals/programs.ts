/** The proposal for a program that is not found. */
import { basename, dirname, extname, join, relative } from "node:path";
import { packageOf } from "../../../core/adapter/advice.ts";
import { shellQuote } from "../../../core/os/quote.ts";
import type { Offer } from "../offer.ts";
import type { Page } from "../page.ts";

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

/** The runner of an entry under `bin` in package.json, or under `scripts` in pyproject.toml. */
function entryFor(page: Page, name: string): string | undefined {
  const { bin, folder = ".", name: own } = packageOf(page) ?? {};
  const bins = typeof bin === "string" ? { [basename(`${own}`)]: bin } : bin;
  const file = Object(bins)[name];
  if (typeof file === "string") return runnerOf(page, join(folder, file));
  const line = page.project.read("pyproject.toml")?.split("\n").find((line) =>
    line.split("=")[0].trim().replaceAll('"', "") === name
  );
  const [, module, main] = /= *["']([\w.]+):(\w+)["']/.exec(line ?? "") ?? [];
  const root = wordFor(page, page.project.kindOf("src") ? "src" : ".");
  return main &&
    `PYTHONPATH=${root} python3 -c 'import sys, ${module}; sys.argv[0] = "${name}"; sys.exit(${module}.${main}())'`;
}

/** The runner of the last example file that the page links to above this line. */
function linkedAbove(page: Page, line: number): string | undefined {
  const above = page.document.source.lines.slice(0, line).join("\n");
  return [...above.matchAll(LINK)]
    .map(([, target]) => join(dirname(page.path), target))
    .flatMap((file) => !file.startsWith("..") && runnerOf(page, file) || [])
    .at(-1);
}

function folderWith({ project }: Page, name: string): string | undefined {
  return PROGRAM_FOLDERS.find((folder) =>
    project.kindOf(join(folder, name)) === "program"
  );
}

/** Whether the project holds or declares a program of this name. */
export function isOwnProgram(page: Page, name = ""): boolean {
  return PROGRAM_NAME.test(name) &&
    Boolean(folderWith(page, name) ?? entryFor(page, name));
}

/** The project holds the program or says what it is, or the page calls an example file by a name of its own. */
export function* missingProgram(page: Page): Generator<Offer> {
  const byName = Map.groupBy(page.failures, ({ lacks }) => lacks.program);
  for (const [name = "", failures] of byName) {
    if (!PROGRAM_NAME.test(name)) continue;
    const targets = failures.map(({ step }) => step);
    const [{ line, scope }] = targets;
    const [why, folder] = [`the project's own ${name}`, folderWith(page, name)];
    if (folder) yield { why, targets, options: { path: [folder] } };
    const runners = {
      [why]: entryFor(page, name),
      "the example file that the page links to": linkedAbove(page, line),
    };
    for (const [why, runner] of Object.entries(runners)) {
      const setup = { [scope.shell.name]: [`${name}() { ${runner} "$@"; }`] };
      if (runner) yield { why, targets, options: { setup } };
    }
  }
}
