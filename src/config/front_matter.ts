import { dirname, resolve } from "node:path";
import { RehearseError } from "../model/errors.ts";
import { type Layer, toLayer } from "./layer.ts";
import { editDistance } from "../model/nearest.ts";
import { DOCUMENT_SCHEMA, isMapping } from "./schema.ts";

const KEY = "rehearse";

/** The options in a document's front matter, given the lines between its rules. */
export async function frontMatterLayer(
  lines: readonly string[],
  path: string,
  linesAbove: number,
): Promise<Layer | undefined> {
  const { parseYaml } = await import("./yaml.ts");
  const { value, locate } = parseYaml(lines.join("\n"), path, linesAbove);
  if (!isMapping(value)) return undefined;
  const key = Object.keys(value).find((key) =>
    editDistance(key.toLowerCase(), KEY) <= 1
  );
  if (key === undefined) return undefined;
  if (key.toLowerCase() !== KEY) {
    throw new RehearseError(
      `${locate([key])}: unknown key "${key}"; did you mean "${KEY}"?`,
    );
  }
  return toLayer(DOCUMENT_SCHEMA, value[key] ?? {}, {
    folder: dirname(resolve(path)),
    locate: (keys) => locate([key, ...keys]),
  });
}
