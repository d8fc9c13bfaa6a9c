import type { Options } from "../model/options.ts";
import { type Locate, type Schema, validate } from "./schema.ts";
import { anchored } from "./settings.ts";

/** Where a level of options was written. */
export interface Origin {
  /** What its paths are relative to. */
  readonly folder: string;
  readonly locate: Locate;
}

/** One level of valid options. */
export interface Layer extends Origin {
  readonly options: Options;
}

export function toLayer(
  schema: Schema<Options>,
  input: unknown,
  origin: Origin,
): Layer {
  const options = validate(schema, input, origin.locate);
  return { ...origin, options: anchored(options, origin.folder) };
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
