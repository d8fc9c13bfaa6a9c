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

const DEFAULTS = mapValues(
  Object.fromEntries(ROWS),
  (row) => row.default ?? (row.isList ? [] : undefined),
) as unknown as Settings;

export function mapValues<From, To>(
  mapping: Readonly<Record<string, From>>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(mapping).map(([name, value]) => [name, change(value, name)]),
  );
}

export function listOf<Item>(value: Item | readonly Item[] = []): Item[] {
  return [value].flat() as Item[];
}

/** Joins two mappings by name, and likewise the mappings in them. */
function merged(below: unknown, above: unknown, depth = 2): unknown {
  if (depth === 0 || !isMapping(below) || !isMapping(above)) return above;
  const join = (value: unknown, name: string) =>
    merged(below[name], value, depth - 1);
  return { ...below, ...mapValues(above, join) };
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
export function settingsFrom(layers: readonly DocumentOptions[]): Settings {
  const settings = layers.reduce<Settings>(withLayer, DEFAULTS);
  const isInPlace = settings.workdir === "here" &&
    !layers.some(({ home }) => home);
  return isInPlace ? { ...settings, home: "real" } : settings;
}
