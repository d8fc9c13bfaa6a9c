import { resolve } from "node:path";
import type { Adapter } from "../model/adapter.ts";
import type { Options } from "../model/options.ts";
import { type Option, schemaAt } from "./option_table.ts";
import { isMapping, type Locate, validate } from "./schema.ts";
import { listOf, mapValues } from "./settings.ts";

/** One level of valid options, and where it was written. */
export interface Layer {
  readonly options: Options;
  /** What its paths are relative to. */
  readonly folder: string;
  readonly locate: Locate;
}

const SEARCH_PATH = /^(PYTHONPATH|NODE_PATH|RUBYLIB|PERL5LIB|CLASSPATH)$/;

/** Makes a layer's paths absolute, so that they mean the same in any working folder. */
export function anchored(options: Options, folder: string): Options {
  const { cwd, path, env, shell, adapters } = options;
  const absolute = (name: string) => resolve(folder, name);
  const program = (name: string) => name.includes("/") ? absolute(name) : name;
  const adapter = ({ command, ...rest }: Adapter) =>
    command ? { ...rest, command: command.with(0, program(command[0])) } : rest;
  /** `PYTHONPATH: src` names the project's `src`. The relative entry stays first, since a page may mean a folder that it has made itself. */
  function variable(value: string, name: string): string {
    if (!SEARCH_PATH.test(name)) return value;
    const own = value.split(":").filter((each) => /^[^/]/.test(each));
    return [value, ...own.map(absolute)].join(":");
  }
  return {
    ...options,
    ...cwd && { cwd: absolute(cwd) },
    ...path && { path: listOf(path).map(absolute) },
    ...env && { env: mapValues(env, variable) },
    ...shell && { shell: program(shell) },
    ...adapters && { adapters: mapValues(adapters, adapter) },
  };
}

export function toLayer(
  input: unknown,
  { folder, locate }: Omit<Layer, "options">,
  level: Option["level"] = "project",
): Layer {
  // A plain run has no flags, and need not build the schema.
  const isEmpty = isMapping(input) && Object.keys(input).length === 0;
  const options = isEmpty ? {} : validate(schemaAt(level), input, locate);
  return { options: anchored(options, folder), folder, locate };
}

/** Each of a layer's `overrides`, as a layer. */
export function overridesOf({ options, folder, locate }: Layer): Layer[] {
  return (options.overrides ?? []).map((override, index) => ({
    options: anchored(override, folder),
    folder,
    locate: (keys) => locate(["overrides", index, ...keys]),
  }));
}

/** Finds a value's place in the strongest layer that sets it. */
export function locateIn(layers: readonly Layer[]): Locate {
  return (keys) => {
    const holds = ({ options }: Layer) =>
      keys.reduce<unknown>((value, key) => Object(value)[key], options) !==
        undefined;
    return layers.findLast(holds)?.locate(keys) ?? keys.join(".");
  };
}
