import { relative, resolve } from "node:path";
import { loadLanguages, resolveAdapters } from "../core/config/adapters.ts";
import { loadConfig } from "../core/config/config_file.ts";
import {
  type Layer,
  locateIn,
  overridesOf,
  toLayer,
} from "../core/config/layer.ts";
import type { Locate } from "../core/config/schema.ts";
import { listOf, settingsFrom } from "../core/config/settings.ts";
import { RehearseError } from "../core/model/errors.ts";
import { realPathOf, statOf } from "../core/os/text_file.ts";
import type { Found, PathTest } from "./find_files.ts";
import { isSourceCode } from "../guess/source_code.ts";

/** The documents of one run, and the options that lie under their own. */
export interface Project {
  readonly files: readonly Found[];
  /** The paths that the user gave, or else those of the config. */
  readonly named: readonly string[];
  /** Whether these are the configured files, since no path was named. */
  readonly isWhole: boolean;
  readonly flags: Layer;
  /** The config, its overrides and the flags. */
  readonly layers: readonly Layer[];
  /** The file of known failures. */
  readonly baseline?: string;
  /** What the user should know about the search for the files. */
  readonly notices: readonly string[];
  /** Whether the path leads to one of its files. */
  has(path: string): boolean;
  /** False if the path is excluded. */
  isWanted(path: string): boolean;
  /** The levels of options for the document at this absolute path, the weakest first. */
  layersFor(path: string): Layer[];
  /** The documents directly in a folder, whether or not they are named. */
  filesIn(folder: string): Promise<Found[]>;
}

export interface ProjectRequest {
  readonly paths: readonly string[];
  /** Options not yet validated. */
  readonly flags: unknown;
  readonly locate: Locate;
  /** A config file, or its options; false for none. Default: the nearest `rehearse.yaml`. */
  readonly config?: string | Layer | false;
}

const LINK_NOTICES = {
  folder:
    "is a link to a folder, and was left out: name it to check its pages, or exclude it",
  broken: "is a broken link, and was left out: mend it, or exclude it",
};

/** Globs take milliseconds to load, and most runs have none. */
const loadSearch = () => import("./find_files.ts");

async function testFor(
  { options, folder }: Layer,
  name: "files" | "exclude",
): Promise<PathTest> {
  const patterns = listOf(options[name]);
  if (patterns.length === 0) return () => false;
  return (await loadSearch()).pathTest(patterns, folder);
}

async function expand(path: string, formats: string[]): Promise<Found[]> {
  if (statOf(path)?.isDirectory === false) return [{ path }];
  // Editors add a column.
  const [, file, line] = !statOf(path) && /^(.+?):(\d+)(?::\d+)?$/.exec(path) ||
    [];
  if (file) {
    return statOf(file)?.isDirectory
      ? [{ path, fault: `a line needs a file, and ${file} is a folder` }]
      : [{ path: file, lines: [Number(line)] }];
  }
  return (await loadSearch()).findFiles(path, formats);
}

/** The paths under an option, from the current folder, as the strongest level that has any gives them. */
function pathsIn(levels: readonly Layer[], name: "files" | "baseline") {
  const level = levels.findLast(({ options }) => options[name]);
  return level &&
    listOf(level.options[name]).map((path) =>
      level.folder === Deno.cwd()
        ? path
        : relative(".", resolve(level.folder, path)) || "."
    );
}

/** The files by their real paths. One that is named twice, or through a link, is run and fixed once. */
function byRealPath(found: readonly Found[]): Map<string, Found> {
  const files = new Map<string, Found>();
  for (const file of found) {
    const identity = realPathOf(file.path);
    const known = files.get(identity);
    const lines = known?.lines && file.lines && [...known.lines, ...file.lines];
    files.set(identity, known ? { ...known, lines } : file);
  }
  return files;
}

function noticesOf(links: Found[], sources: Found[]): string[] {
  const others = sources.length > 1 ? `, with ${sources.length - 1} more` : "";
  return [
    ...links.map(({ path, link }) => `${path} ${LINK_NOTICES[link!]}`),
    ...sources.slice(0, 1).map(({ path }) =>
      `${path} is source code, and was left out${others}: set read-as if it is a document, or exclude it`
    ),
  ];
}

/** Reads the config and finds the documents; throws on bad options. */
export async function openProject(request: ProjectRequest): Promise<Project> {
  const flags = toLayer(request.flags, {
    folder: Deno.cwd(),
    locate: request.locate,
  });
  const given = request.config;
  const config = given === undefined || typeof given === "string"
    ? await loadConfig(given)
    : given;
  const levels = config ? [config, flags] : [flags];
  const layers = levels.flatMap((level) => [level, ...overridesOf(level)]);
  const tests = await Promise.all(
    layers.map((each) =>
      levels.includes(each) ? () => true : testFor(each, "files")
    ),
  );
  const layersFor = (path: string) => layers.filter((_, at) => tests[at](path));
  if (config && config.options.adapters) {
    // A fault in the file's adapters is reported once, rather than for each document.
    const { adapters } = settingsFrom(levels.map(({ options }) => options));
    const settings = settingsFrom([{ adapters }]);
    resolveAdapters(await loadLanguages(), settings, locateIn(levels));
  }
  const exclusions = await Promise.all(
    levels.map((level) => testFor(level, "exclude")),
  );
  const isWanted = (path: string) =>
    !exclusions.some((test) => test(resolve(path)));
  const listing = levels.findLast(({ options }) => options.formats);
  const formats = listOf(listing?.options.formats ?? "markdown");
  const isWhole = request.paths.length === 0;
  const named = isWhole
    ? pathsIn(levels, "files") ?? ["README.md"]
    : request.paths;
  const found = await Promise.all(named.map((path) => expand(path, formats)));
  // Named files too, since a shell may have expanded the glob.
  const isSource = ({ path, fault }: Found) =>
    !fault && isSourceCode(path) &&
    !layersFor(resolve(path)).some(({ options }) => options["read-as"]);
  const { links = [], sources = [], documents = [] } = Object.groupBy(
    found.flat().filter(({ path }) => isWanted(path)),
    (each) => each.link ? "links" : isSource(each) ? "sources" : "documents",
  );
  const files = byRealPath(documents);
  return {
    files: [...files.values()],
    named,
    isWhole,
    flags,
    layers,
    baseline: pathsIn(levels, "baseline")?.[0],
    notices: noticesOf(links, [...byRealPath(sources).values()]),
    has: (path) => files.has(realPathOf(path)),
    isWanted,
    layersFor,
    filesIn: async (folder) =>
      (await loadSearch()).findFiles(folder, formats, 1)
        .filter(({ path, link }) => !link && isWanted(path)),
  };
}

/** Throws if a path names a line, which makes no sense for this flag. */
export function requireWholeFiles({ files }: Project, flag: string): void {
  const file = files.find(({ lines }) => lines);
  if (!file) return;
  throw new RehearseError(
    `${flag} and ${file.path}:${file.lines} cannot be used together: it takes whole files`,
  );
}
