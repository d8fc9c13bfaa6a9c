import { resolve } from "node:path";
import type { DocumentOptions } from "../model/options.ts";
import { optionsAt } from "./option_table.ts";
import { isMapping } from "./schema.ts";

type Unset = "read-as" | "cwd" | "postgres" | "compat" | "prompt" | "cont";

/** Options with every level applied. */
export interface Settings
  extends
    Required<Omit<DocumentOptions, Unset | "skip">>,
    Pick<DocumentOptions, Unset> {
  readonly path: readonly string[];
  /** The patterns of every level, and `true` if one of them skips the whole page. */
  readonly skip: readonly (string | boolean)[];
  readonly use: readonly string[];
  readonly ellipsis: readonly string[];
}

const ROWS = optionsAt("document");

const DEFAULTS = Object.fromEntries(
  [...ROWS].map((
    [name, row],
  ) => [name, row.default ?? (row.isList ? [] : undefined)]),
) as unknown as Settings;

export function listOf<Item>(value: Item | readonly Item[] = []): Item[] {
  return [value].flat() as Item[];
}

/** Joins two mappings by name, and likewise the mappings in them. */
function merged(below: unknown, above: unknown, depth = 2): unknown {
  if (depth === 0 || !isMapping(below) || !isMapping(above)) return above;
  const entries = Object.entries(above).map((
    [name, value],
  ) => [name, merged(below[name], value, depth - 1)]);
  return { ...below, ...Object.fromEntries(entries) };
}

/** Lays options over weaker ones. The table says which add up. */
export function withLayer<Below extends DocumentOptions | Settings>(
  below: Below,
  layer: DocumentOptions,
): Below {
  const settings: Record<string, unknown> = { ...below as object };
  for (const [name, value] of Object.entries(layer)) {
    const { isList, addsUp } = ROWS.get(name) ?? {};
    const kept = addsUp ? settings[name] : undefined;
    settings[name] = isList
      ? [...listOf(kept), ...listOf(value)]
      : merged(kept, value);
  }
  return settings as Below;
}

/** Applies layers of options to the defaults, the weakest first. */
export function settingsFrom(
  layers: readonly DocumentOptions[],
): Settings {
  const settings = layers.reduce<Settings>(withLayer, DEFAULTS);
  const isInPlace = settings.workdir === "here" &&
    !layers.some(({ home }) => home);
  return isInPlace ? { ...settings, home: "real" } : settings;
}

const SEARCH_PATH = /^(PYTHONPATH|NODE_PATH|RUBYLIB|PERL5LIB|CLASSPATH)$/;

/**
 * Makes `PYTHONPATH: src` name the project's `src` in any working folder. The relative entry stays
 * first, since a page may mean a folder that it has made itself.
 */
function anchoredVariables(env: Settings["env"], folder: string) {
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => {
      if (!SEARCH_PATH.test(name)) return [name, value];
      const own = value.split(":").filter((each) => /^[^/]/.test(each));
      return [
        name,
        [value, ...own.map((each) => resolve(folder, each))].join(":"),
      ];
    }),
  );
}

/** Makes a layer's paths absolute, so that they mean the same in any working folder. */
export function anchored<Layer extends DocumentOptions>(
  layer: Layer,
  folder: string,
): Layer {
  const { cwd, path, env, shell, adapters } = layer;
  const program = (name: string) =>
    name.includes("/") ? resolve(folder, name) : name;
  const entries = Object.entries(adapters ?? {}).map(([name, adapter]) => [
    name,
    adapter.command
      ? {
        ...adapter,
        command: adapter.command.with(0, program(adapter.command[0])),
      }
      : adapter,
  ]);
  return {
    ...layer,
    ...(cwd && { cwd: resolve(folder, cwd) }),
    ...(path && { path: listOf(path).map((each) => resolve(folder, each)) }),
    ...(env && { env: anchoredVariables(env, folder) }),
    ...(shell && { shell: program(shell) }),
    ...(adapters && { adapters: Object.fromEntries(entries) }),
  };
}
