import { resolve } from "node:path";
import { resolveAdapters } from "../config/adapters.ts";
import { frontMatterLayer } from "../config/front_matter.ts";
import { type Layer, locateIn } from "../config/layer.ts";
import { settingsFrom } from "../config/settings.ts";
import type { ReadContext } from "../read/block_steps.ts";
import { blocksOf, hasMdoctestDirective, readSteps } from "../read/read.ts";
import { findFrontMatter, type Source, splitSource } from "../model/source.ts";
import type { Step, Unread } from "../read/steps.ts";
import { RehearseError } from "../model/errors.ts";
import { readText } from "../os/text_file.ts";
import type { Project } from "./project.ts";

/** A document, read and ready to run. */
export interface Document extends ReadContext {
  /** As it was on disk. */
  readonly text: string;
  readonly saved: Source;
  readonly steps: readonly Step[];
  readonly unread: readonly Unread[];
}

async function ownLayers(
  lines: readonly string[],
  path: string,
): Promise<Layer[]> {
  const matter = findFrontMatter(lines);
  if (matter === undefined) return [];
  const { from, to } = matter;
  if (to === undefined) {
    throw new RehearseError(
      `${path}:${from}: the front matter is never closed by a line of ---`,
    );
  }
  const layer = await frontMatterLayer(lines.slice(from, to), path, from);
  return layer ? [layer] : [];
}

/** Reads a document under the project's options; throws if it cannot be run as it stands. */
export async function loadDocument(
  path: string,
  project: Project,
): Promise<Document> {
  const text = readText(path);
  const saved = splitSource(text);
  const blocks = blocksOf(saved.lines, path);
  // Another tool's front matter is no concern of ours on a page with nothing to check.
  const isOurs = /rehears/i.test(text) ||
    blocks.some(({ kind }) => kind === "code");
  const layers = [
    ...project.layersFor(resolve(path)),
    ...isOurs ? await ownLayers(saved.lines, path) : [],
  ];
  const { workdir } = project.flags.options;
  const settings = settingsFrom([
    hasMdoctestDirective(blocks) ? { compat: "mdoctest" } : {},
    ...layers.map(({ options }) => options),
    // Whoever asks for a scratch folder must get one, whatever the document says.
    workdir ? { workdir } : {},
  ]);
  const adapters = resolveAdapters(settings, locateIn(layers));
  const context = { path, source: saved.lines, settings, adapters };
  const reading = readSteps(blocks, context);
  if ("fault" in reading) throw new RehearseError(reading.fault);
  return { ...context, text, saved, ...reading };
}
