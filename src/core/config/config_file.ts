import { dirname, join, relative, resolve } from "node:path";
import { CONFIGS } from "../os/project_folder.ts";
import { readText, statOf } from "../os/text_file.ts";
import { type Layer, toLayer } from "./layer.ts";

export function nearestConfig(folder: string): string | undefined {
  const path = CONFIGS.map((name) => join(folder, name)).find(statOf);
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
  return toLayer(value, { folder: dirname(resolve(path)), locate });
}
