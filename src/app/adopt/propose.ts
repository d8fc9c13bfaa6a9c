/** Step one of --adopt: reads the documents, runs nothing, and proposes a config. */
import { relative } from "node:path";
import { loadLanguages } from "../../config/adapters.ts";
import type { ResolvedAdapter } from "../../adapter/adapter.ts";
import { CONFIG_NAMES, parseConfig } from "../../config/config_file.ts";
import { formatNameOf, FORMATS } from "../../formats/index.ts";
import { ifOurs, RehearseError } from "../../model/errors.ts";
import { splitSource } from "../../model/source.ts";
import { inheritedEnvironment } from "../../os/environment.ts";
import { findProgram } from "../../os/program.ts";
import { readText, statOf } from "../../os/text_file.ts";
import { isExample } from "../../read/steps.ts";
import { risksIn, skipPatternsFor } from "../../report/risks.ts";
import { plural } from "../../report/text.ts";
import { tryToLoad } from "../load.ts";
import { openProject, type Project } from "../project.ts";
import {
  configText,
  joined,
  type Noted,
  type Proposal,
} from "./config_text.ts";
import { type Page, rootsOf, survey } from "./survey.ts";

export const CONFIG = CONFIG_NAMES[0];
export const BASELINE = "rehearse.baseline.json";

const PYTEST_CONFIGS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

/** The project as it would be with this proposal for its config. */
export async function projectWith(
  proposal: Proposal,
  paths: readonly string[] = [],
): Promise<Project> {
  const config = await parseConfig(configText(proposal), CONFIG);
  return await openProject({ paths, flags: {}, locate: () => CONFIG, config });
}

/** A line for `exclude`, from a document's error. */
export function exclusionOf(path: string, error: string): Noted {
  const [reason] = error.replace(`${path}:`, "").replace(/^(?=\d)/, "line ")
    .split("\n");
  return { value: path, saw: reason.trim().slice(0, 160) };
}

async function scan(path: string): Promise<Page> {
  const { load, isModule } = FORMATS[formatNameOf(path)];
  const text = readText(path);
  // Most of a program's files have no example, and parsing them takes time.
  const blocks = isModule && !text.includes(">>>")
    ? []
    : (await load()).format.scan(splitSource(text), path);
  return { path, blocks };
}

function isInstalled({ command: [program] }: ResolvedAdapter): boolean {
  return findProgram(program, inheritedEnvironment()) !== undefined;
}

function doctestFlags(): Proposal {
  for (const name of PYTEST_CONFIGS.filter((name) => statOf(name)?.isFile)) {
    const value = /^doctest_optionflags *=([\s"'[\],A-Z_]*)$/m
      .exec(Deno.readTextFileSync(name))?.[1].match(/[A-Z_]+/g);
    if (value) return { "doctest-flags": { value, saw: `as in ${name}` } };
  }
  return {};
}

/** `flags` are options that the config must hold too. Returns nothing if no example can be read. */
export async function propose(
  paths: readonly string[],
  flags: Readonly<Record<string, unknown>>,
  hasSandbox: boolean,
  onNotice?: (message: string) => void,
): Promise<Proposal | undefined> {
  const asked: Proposal = Object.fromEntries(
    Object.entries(flags).map((
      [name, value],
    ) => [name, { value, saw: `from --${name}` }]),
  );
  const everything = await projectWith(
    { formats: { value: Object.keys(FORMATS), saw: "" }, ...asked },
    paths.length > 0 ? paths : asked.files ? [] : ["."],
  );
  everything.notices.forEach((notice) => onNotice?.(notice));
  const pages: Page[] = [];
  for (const { path, fault } of everything.files) {
    if (fault || !statOf(path)) {
      throw new RehearseError(`${path}: ${fault ?? "no such file or folder"}`);
    }
    // One that cannot be read gives its reason when it is loaded.
    await scan(relative(".", path)).then(
      (page) => pages.push(page),
      ifOurs(() => {}),
    );
  }
  const reading = {
    ...survey(pages, await loadLanguages(), isInstalled),
    ...doctestFlags(),
  };
  const trial = await projectWith(
    joined(reading, asked),
    everything.files.map(({ path }) => relative(".", path)),
  );
  const empty = new Set(
    pages.filter(({ blocks }) => blocks.length === 0).map(({ path }) => path),
  );
  const examples = new Map<string, string[]>();
  const faults = new Map<string, string>();
  for (const found of trial.files) {
    if (empty.has(found.path)) continue;
    const loaded = await tryToLoad(found, trial);
    if (!("steps" in loaded)) faults.set(found.path, loaded.error ?? "");
    else if (loaded.steps.some(isExample)) {
      const running = loaded.steps.filter((step) =>
        isExample(step) && !step.skipReason
      );
      examples.set(found.path, running.map(({ text }) => text));
    }
  }
  if (examples.size === 0) return undefined;
  const documents = [...examples.keys()];
  const files = paths.length > 0
    ? paths.map((path) => relative(".", path) || ".")
    : rootsOf(documents);
  const formats = Map.groupBy(documents, formatNameOf);
  const counts = [...formats].map(([name, { length }]) => `${length} ${name}`);
  const scope: Proposal = {
    files: {
      value: files,
      saw: `examples in ${plural(documents.length, "file")}`,
    },
    ...documents.some((path) => formatNameOf(path) !== "markdown") &&
      {
        formats: { value: [...formats.keys()].sort(), saw: counts.join(", ") },
      },
  };
  const taken = (await projectWith(joined(scope, asked))).files;
  return joined({
    ...scope,
    exclude: taken.flatMap(({ path }) =>
      faults.has(path) ? exclusionOf(path, faults.get(path)!) : []
    ),
    workdir: {
      value: "copy",
      saw: "commands run in a scratch copy of the project",
    },
    home: { value: "temp", saw: "and with an empty home folder" },
    ...hasSandbox &&
      {
        sandbox: {
          value: true,
          saw:
            "with no network, and nothing else writable; needs Linux and bubblewrap",
        },
      },
    baseline: {
      value: BASELINE,
      saw: "known failures, which do not fail the run",
    },
    skip: skipPatternsFor(
      [...examples.values()].flat().flatMap((text) =>
        [...risksIn(text, true), ...risksIn(text)].slice(0, 1)
      ),
    ).map((
      { risk, pattern, count },
    ) => ({
      value: pattern,
      saw: `${plural(count, "command")} marked "${risk}"`,
    })),
    ...reading,
  }, asked);
}
