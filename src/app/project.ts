import { dirname, relative, resolve } from "node:path";
import { loadLanguages, resolveAdapters } from "../core/config/adapters.ts";
import { loadConfig } from "../core/config/config_file.ts";
import {
  type Layer,
  locateIn,
  overridesOf,
  toLayer,
} from "../core/config/layer.ts";
import { PROJECT_SCHEMA } from "../core/config/option_table.ts";
import type { Locate } from "../core/config/schema.ts";
import { listOf, settingsFrom } from "../core/config/settings.ts";
import { RehearseError } from "../core/model/errors.ts";
import { realPathOf, statOf } from "../core/os/text_file.ts";
import type { Found, Link, PathTest, Search } from "./find_files.ts";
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
  /** False if the path is excluded. */
  isWanted(path: string): boolean;
  /** The levels of options for the document at this absolute path, the weakest first. */
  layersFor(path: string): Layer[];
  /** The documents that stand in the same folder as this one, in order. */
  siblingsOf(path: string): Promise<Found[]>;
}

export interface ProjectRequest {
  readonly paths: readonly string[];
  /** Options not yet validated. */
  readonly flags: unknown;
  readonly locate: Locate;
  /** A config file, or its options; false for none. Default: the nearest `rehearse.yaml`. */
  readonly config?: string | Layer | false;
}

async function testFor(
  patterns: readonly string[],
  folder: string,
): Promise<PathTest> {
  if (patterns.length === 0) return () => false;
  const { pathTest } = await import("./find_files.ts");
  return pathTest(patterns, folder);
}

async function expand(path: string, search: Search): Promise<Found[]> {
  if (statOf(path)?.isDirectory === false) return [{ path }];
  // Editors add a column.
  const [, file, line] = !statOf(path) && /^(.+?):(\d+)(?::\d+)?$/.exec(path) ||
    [];
  if (file) {
    return statOf(file)?.isDirectory
      ? [{ path, fault: `a line needs a file, and ${file} is a folder` }]
      : [{ path: file, lines: [Number(line)] }];
  }
  const { findFiles } = await import("./find_files.ts");
  return findFiles(path, search);
}

/** Which files the options let a run take. */
interface FileScope {
  readonly formats?: readonly string[];
  readonly isWanted: (path: string) => boolean;
}

async function scopeOf(layers: readonly Layer[]): Promise<FileScope> {
  const exclusions = await Promise.all(
    layers.map(({ options, folder }) =>
      testFor(listOf(options.exclude), folder)
    ),
  );
  const listing = layers.findLast(({ options }) => options.formats);
  return {
    formats: listing && listOf(listing.options.formats),
    isWanted: (path) => !exclusions.some((test) => test(resolve(path))),
  };
}

const LINK_NOTICES: Record<Link["kind"], string> = {
  folder:
    "is a link to a folder, and was left out: name it to check its pages, or exclude it",
  broken: "is a broken link, and was left out: mend it, or exclude it",
};

function sourceNotices(paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const others = paths.length > 1 ? `, with ${paths.length - 1} more` : "";
  return [
    `${
      paths[0]
    } is source code, and was left out${others}: set read-as if it is a document, or exclude it`,
  ];
}

async function filesFor(
  paths: readonly string[],
  layers: readonly Layer[],
  { formats, isWanted }: FileScope,
  layersFor: Project["layersFor"],
): Promise<Pick<Project, "files" | "named" | "notices">> {
  const listed = paths.length > 0
    ? undefined
    : layers.findLast(({ options }) => options.files);
  const patterns = paths.length > 0
    ? paths
    : listOf(listed?.options.files ?? "README.md");
  const folder = listed?.folder ?? Deno.cwd();
  const named = patterns.map((pattern) =>
    folder === Deno.cwd()
      ? pattern
      : relative(".", resolve(folder, pattern)) || "."
  );
  // A file named twice, or through a link, is run and fixed once.
  const files = new Map<string, Found>();
  const links: Link[] = [];
  const search = { formats, onLink: (link: Link) => links.push(link) };
  for (const path of named) {
    for (const file of await expand(path, search)) {
      const identity = realPathOf(file.path);
      const known = files.get(identity);
      const lines = known?.lines && file.lines &&
        [...known.lines, ...file.lines];
      if (isWanted(file.path)) {
        files.set(identity, known ? { ...known, lines } : file);
      }
    }
  }
  // Named files too, since a shell may have expanded the glob.
  const { documents = [], sources = [] } = Object.groupBy(
    files.values(),
    ({ path, fault }) =>
      !fault && isSourceCode(path) &&
        !layersFor(resolve(path)).some(({ options }) => options["read-as"])
        ? "sources"
        : "documents",
  );
  return {
    files: documents,
    named,
    notices: [
      ...links.filter(({ path }) => isWanted(path))
        .map(({ path, kind }) => `${path} ${LINK_NOTICES[kind]}`),
      ...sourceNotices(sources.map(({ path }) => path)),
    ],
  };
}

/** Reads the config and finds the documents; throws on bad options. */
export async function openProject(request: ProjectRequest): Promise<Project> {
  const flags = toLayer(PROJECT_SCHEMA, request.flags, {
    folder: Deno.cwd(),
    locate: request.locate,
  });
  const config = request.config === false
    ? undefined
    : typeof request.config === "object"
    ? request.config
    : await loadConfig(request.config);
  const levels = config ? [config, flags] : [flags];
  const rules: { layer: Layer; test: PathTest }[] = [];
  for (const level of levels) {
    rules.push({ layer: level, test: () => true });
    for (const layer of overridesOf(level)) {
      rules.push({
        layer,
        test: await testFor(listOf(layer.options.files), layer.folder),
      });
    }
  }
  if (config?.options.adapters) {
    // A fault in the file's adapters is reported once, rather than for each document.
    const { adapters } = settingsFrom(levels.map(({ options }) => options));
    resolveAdapters(
      await loadLanguages(),
      settingsFrom([{ adapters }]),
      locateIn(levels),
    );
  }
  const scope = await scopeOf(levels);
  const known = levels.findLast(({ options }) => options.baseline);
  const layersFor = (path: string) =>
    rules.filter(({ test }) => test(path)).map(({ layer }) => layer);
  return {
    ...await filesFor(request.paths, levels, scope, layersFor),
    isWhole: request.paths.length === 0,
    isWanted: scope.isWanted,
    flags,
    layers: rules.map(({ layer }) => layer),
    baseline: known &&
      relative(".", resolve(known.folder, known.options.baseline!)),
    async siblingsOf(document) {
      const { filesIn } = await import("./find_files.ts");
      return filesIn(dirname(document), scope).filter(({ path }) =>
        scope.isWanted(path)
      );
    },
    layersFor,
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
