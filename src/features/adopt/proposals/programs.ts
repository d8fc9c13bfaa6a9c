/** Proposals for a program that is not found. */
import { basename, dirname, extname, join, relative } from "node:path";
import { packageOf } from "../../../core/adapter/advice.ts";
import { shellQuote } from "../../../core/os/quote.ts";
import type { Step } from "../../../core/read/steps.ts";
import type { Offer } from "../offer.ts";
import { callsOf, failuresOf, missing, type Page, sampleOf } from "../page.ts";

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

/** The shell command that runs one of the project's files, if it can be run. */
function runnerOf({ project, path }: Page, file: string): string | undefined {
  const kind = project.kindOf(file);
  const program = kind === "program" ? "" : INTERPRETERS[extname(file)];
  if (!kind || kind === "folder" || program === undefined) return undefined;
  const own = relative(dirname(path), file);
  const word = /^[\w./-]+$/.test(own) ? own : shellQuote(own);
  return `${program} "$REHEARSE_DOC_DIR"/${word}`.trim();
}

function functionFor(name: string, runner: string): string {
  return `${name}() { ${runner} "$@"; }`;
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
    `PYTHONPATH="$REHEARSE_DOC_DIR"/${
      shellQuote(relative(dirname(page.path), root) || ".")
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
    if (!runner) continue;
    const setup = { [targets[0].scope.shell.name]: functionFor(name, runner) };
    yield { why, targets, isDirect: true, options: { setup } };
  }
}

/** The example file that is linked last before a step, in its section. Of several in one paragraph, the one that is named most like the program. */
function linkedFile(page: Page, step: Step, name: string): string | undefined {
  for (let sample = sampleOf(page, step); sample; sample = sample.previous) {
    const files = sample.prose.map((text) =>
      [...text.matchAll(LINK)].map(([, target]) =>
        join(dirname(page.path), target)
      )
        .filter((file) => !file.startsWith("..") && runnerOf(page, file))
    ).findLast(({ length }) => length > 0);
    if (!files) continue;
    return files.find((file) => basename(file).includes(name)) ?? files[0];
  }
}

/** The page calls an example file by a name of its own. */
export function* linkedExample(page: Page): Generator<Offer> {
  const why = "the example file that the section links to";
  const hasLink = [...page.samples.values()].flatMap(({ prose }) => prose)
    .some((text) => text.search(LINK) !== -1);
  for (const [name, steps] of hasLink ? lacking(page) : []) {
    const byFile = Map.groupBy(steps, (step) => linkedFile(page, step, name));
    const calls = page.document.steps.filter((step) =>
      callsOf(step).some(({ words }) => words[0] === name)
    );
    const isShared = new Set(calls.map((step) => linkedFile(page, step, name)))
      .size > 1;
    for (const [file, targets] of byFile) {
      if (!file) continue;
      const script = functionFor(name, runnerOf(page, file)!);
      const own = targets[0].scope.shell.name;
      if (!isShared) {
        yield {
          why,
          targets,
          isDirect: true,
          options: { setup: { [own]: script } },
        };
        continue;
      }
      // Where sections give one name to several files, each needs a shell of its own.
      const shell = basename(file).replace(/\W/g, "-");
      const samples = new Set(
        targets.flatMap((step) => sampleOf(page, step) ?? []),
      );
      yield {
        why,
        targets,
        isDirect: true,
        options: {
          adapters: { [shell]: { extends: own } },
          setup: { [shell]: script },
        },
        selections: [...samples].map((sample) => ({
          sample,
          directive: { shell },
        })),
      };
    }
  }
}
