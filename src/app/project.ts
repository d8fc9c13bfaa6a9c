import { relative, resolve } from "node:path";
import { resolveAdapters } from "../config/adapters.ts";
import { loadConfig } from "../config/config_file.ts";
import { type Layer, locateIn, overridesOf, toLayer } from "../config/layer.ts";
import { PROJECT_SCHEMA } from "../config/option_table.ts";
import type { Locate } from "../config/schema.ts";
import { listOf, settingsFrom } from "../config/settings.ts";
import { realPathOf, statOf } from "../os/text_file.ts";
import type { Found, PathTest } from "./find_files.ts";

/** The documents of one run, and the options that lie under their own. */
export interface Project {
  readonly files: readonly Found[];
  readonly flags: Layer;
  /** What the user should know about the search for the files. */
  readonly notices: readonly string[];
  /** The levels of options for the document at this absolute path, the weakest first. */
  layersFor(path: string): Layer[];
}

export interface ProjectRequest {
  readonly paths: readonly string[];
  /** Options not yet validated. */
  readonly flags: unknown;
  readonly locate: Locate;
  /** A config file; false for none. Default: the nearest `rehearse.yaml`. */
  readonly config?: string | false;
}

async function testFor(
  patterns: readonly string[],
  folder: string,
): Promise<PathTest> {
  if (patterns.length === 0) return () => false;
  const { pathTest } = await import("./find_files.ts");
  return pathTest(patterns, folder);
}

async function expand(
  pattern: string,
  folder: string,
  links: string[],
): Promise<Found[]> {
  const path = folder === Deno.cwd()
    ? pattern
    : relative(".", resolve(folder, pattern)) || ".";
  if (statOf(path)?.isDirectory === false) return [{ path }];
  const { findFiles } = await import("./find_files.ts");
  return findFiles(path, (link) => links.push(link));
}

async function filesFor(
  paths: readonly string[],
  layers: readonly Layer[],
): Promise<Pick<Project, "files" | "notices">> {
  const listed = paths.length > 0
    ? undefined
    : layers.findLast(({ options }) => options.files);
  const patterns = paths.length > 0
    ? paths
    : listOf(listed?.options.files ?? "README.md");
  const exclusions = await Promise.all(
    layers.map(({ options, folder }) =>
      testFor(listOf(options.exclude), folder)
    ),
  );
  // A file named twice, or through a link, is run and fixed once.
  const files = new Map<string, Found>();
  const isWanted = (path: string) =>
    !exclusions.some((test) => test(resolve(path)));
  const links: string[] = [];
  for (const pattern of patterns) {
    for (
      const file of await expand(pattern, listed?.folder ?? Deno.cwd(), links)
    ) {
      const identity = realPathOf(file.path);
      if (isWanted(file.path) && !files.has(identity)) {
        files.set(identity, file);
      }
    }
  }
  return {
    files: [...files.values()],
    notices: links.filter(isWanted).map((path) =>
      `${path} is a link to a folder, and was left out: name it to check its pages, or exclude it`
    ),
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
  if (config) {
    // A fault in the file's adapters is reported once, rather than for each document.
    const { adapters } = settingsFrom(levels.map(({ options }) => options));
    resolveAdapters(settingsFrom([{ adapters }]), locateIn(levels));
  }
  return {
    ...await filesFor(request.paths, levels),
    flags,
    layersFor: (path) =>
      rules.filter(({ test }) => test(path)).map(({ layer }) => layer),
  };
}
