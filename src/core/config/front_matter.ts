import { dirname, resolve } from "node:path";
import { RehearseError } from "../model/errors.ts";
import { editDistance } from "../model/nearest.ts";
import type { Source } from "../model/source.ts";
import { type Layer, toLayer } from "./layer.ts";
import { isMapping, type Locate } from "./schema.ts";

const KEY = /^\s*(["']?)[\w$.-]+\1 *:(\s|$)/;

/**
 * `from` is the line after the first rule, and `to` the last rule, unless there is none.
 * A page may also open with a horizontal rule, so only a `key:` after it makes front matter.
 */
export function findFrontMatter(lines: readonly string[]) {
  const from = lines.findIndex((line) => line.trim() !== "") + 1;
  if (lines[from - 1]?.trimEnd() !== "---") return undefined;
  const end = lines.findIndex((line, at) =>
    at >= from && /^(---|\.\.\.)\s*$/.test(line)
  );
  const body = lines.slice(from, end === -1 ? undefined : end);
  const first = body.find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  const isOurs = body.some((line) => /^\s*rehearse *:/i.test(line));
  if (end === -1) {
    return isOurs && KEY.test(first) ? { from, to: undefined } : undefined;
  }
  // "Note: ..." under a rule and a blank line is prose.
  const opensWithKey = KEY.test(first) && body[0].trim() !== "";
  return opensWithKey || isOurs ? { from, to: end } : undefined;
}

/** The options in a document's front matter, as a layer or none. */
export async function frontMatterLayers(
  { lines }: Source,
  path: string,
): Promise<Layer[]> {
  const { from, to } = findFrontMatter(lines) ?? {};
  if (from === undefined) return [];
  if (to === undefined) {
    const fault = "the front matter is never closed by a line of ---";
    throw new RehearseError(`${path}:${from}: ${fault}`);
  }
  const { parseYaml } = await import("./yaml.ts");
  const yaml = parseYaml(lines.slice(from, to).join("\n"), path, from);
  const [key, value] = Object.entries(isMapping(yaml.value) ? yaml.value : {})
    .find(([key]) => editDistance(key.toLowerCase(), "rehearse") <= 1) ?? [];
  if (key === undefined) return [];
  if (key.toLowerCase() !== "rehearse") {
    const fault = `unknown key "${key}"; did you mean "rehearse"?`;
    throw new RehearseError(`${yaml.locate([key])}: ${fault}`);
  }
  const folder = dirname(resolve(path));
  const locate: Locate = (keys) => yaml.locate([key, ...keys]);
  return [toLayer(value ?? {}, { folder, locate }, "document")];
}
