import { dirname, join, relative, resolve } from "node:path";
import { readText, statOf } from "../os/text_file.ts";
import { type Layer, toLayer } from "./layer.ts";
import { PROJECT_SCHEMA } from "./option_table.ts";

export const CONFIG_NAMES = ["rehearse.yaml", "rehearse.yml"];

export function nearestConfig(folder: string): string | undefined {
  const path = CONFIG_NAMES.map((name) => join(folder, name)).find(statOf);
  if (path) return relative(".", path);
  return folder === "/" ? undefined : nearestConfig(dirname(folder));
}

/** Reads the named config file, or else the nearest from the current folder up. */
export async function loadConfig(
  path = nearestConfig(Deno.cwd()),
): Promise<Layer | undefined> {
  if (path === undefined) return undefined;
  const { parseYaml } = await import("./yaml.ts");
  const { value, locate } = parseYaml(
    readText(path).replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"),
    path,
  );
  return toLayer(PROJECT_SCHEMA, value, {
    folder: dirname(resolve(path)),
    locate,
  });
}
