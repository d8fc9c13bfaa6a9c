import { resolve } from "node:path";
import { DEFAULT_SHELL } from "../../shells/index.ts";
import type { DocumentOptions } from "../model/options.ts";

type Unset = "cwd" | "postgres" | "compat" | "prompt" | "cont";

/** Options with every level applied. */
export interface Settings
  extends Required<Omit<DocumentOptions, Unset>>, Pick<DocumentOptions, Unset> {
  readonly path: readonly string[];
  readonly skip: readonly string[];
}

const DEFAULTS: Settings = {
  shell: DEFAULT_SHELL,
  timeout: 30,
  workdir: "auto",
  env: {},
  path: [],
  isolate: "document",
  match: "normal",
  "exit-codes": "documented",
  "undocumented-output": "fail",
  unread: "warn",
  skip: [],
  setup: {},
  replace: [],
  adapters: {},
};

const MDOCTEST_PRESET: DocumentOptions = {
  isolate: "block",
  match: "mdoctest",
  "exit-codes": "ignore",
};

export function listOf(value: string | readonly string[] = []): string[] {
  return [value].flat();
}

export function withLayer(below: Settings, layer: DocumentOptions): Settings {
  const adapters = { ...below.adapters };
  for (const [name, adapter] of Object.entries(layer.adapters ?? {})) {
    adapters[name] = { ...adapters[name], ...adapter };
  }
  return {
    ...below,
    ...layer,
    env: { ...below.env, ...layer.env },
    setup: { ...below.setup, ...layer.setup },
    path: listOf(layer.path ?? below.path),
    // A document cannot bring back a command that the project forbids.
    skip: [...below.skip, ...listOf(layer.skip)],
    adapters,
  };
}

/** Applies layers of options to the defaults, the weakest first. */
export function settingsFrom(layers: readonly DocumentOptions[]): Settings {
  const preset = layers.some(({ compat }) => compat) ? [MDOCTEST_PRESET] : [];
  return [...preset, ...layers].reduce(withLayer, DEFAULTS);
}

/** Makes a layer's paths absolute, so that they mean the same in any working folder. */
export function anchored<Layer extends DocumentOptions>(
  layer: Layer,
  folder: string,
): Layer {
  const { cwd, path, shell, adapters } = layer;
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
    ...(shell && { shell: program(shell) }),
    ...(adapters && { adapters: Object.fromEntries(entries) }),
  };
}
