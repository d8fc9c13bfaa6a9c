import { resolve } from "node:path";
import { profileFor } from "../compat/index.ts";
import { resolveAdapters } from "../config/adapters.ts";
import { frontMatterLayers } from "../config/front_matter.ts";
import { locateIn } from "../config/layer.ts";
import { rulesOf } from "../config/rules.ts";
import { settingsFrom, withLayer } from "../config/settings.ts";
import { formatNameOf, FORMATS } from "../formats/index.ts";
import { ifOurs } from "../model/errors.ts";
import type { DocumentOptions } from "../model/options.ts";
import { splitSource } from "../model/source.ts";
import { readText } from "../os/text_file.ts";
import { type Document, readSteps } from "../read/read.ts";
import type { FileResult } from "../report/results.ts";
import type { Found } from "./find_files.ts";
import type { Project } from "./project.ts";
import { confinement } from "./sandboxed.ts";

async function loadDocument(path: string, project: Project): Promise<Document> {
  const text = readText(path);
  const source = splitSource(text);
  const below = project.layersFor(resolve(path));
  const name =
    below.findLast(({ options }) => options["read-as"])?.options["read-as"] ??
      formatNameOf(path);
  const { load, variant, isModule, directive: spellDirective } = FORMATS[name];
  const isMarkdown = name === "markdown";
  const { format } = await load();
  const blocks = format.scan(source, path);
  // Another tool's front matter is no concern of ours on a page with nothing to check.
  const isOurs = blocks.some(({ kind }) => kind === "code") ||
    /rehears/i.test(text);
  const layers = [
    ...below,
    ...isMarkdown && isOurs ? await frontMatterLayers(source, path) : [],
  ];
  const options = layers.map(({ options }) => options);
  const profile = isMarkdown ? await profileFor(options, blocks) : undefined;
  // Whoever asks for a scratch folder must get one, whatever the document says.
  const { workdir } = project.flags.options;
  const settingsUnder = (levels: readonly DocumentOptions[]) =>
    settingsFrom([
      profile?.preset ?? { variant, cwd: isModule ? Deno.cwd() : undefined },
      ...levels,
      isModule ? { isolate: "document" } : {},
      workdir ? { workdir } : {},
    ]);
  let settings = settingsUnder(options);
  if (options.some(({ sandbox }) => sandbox)) {
    const given = settingsUnder(options.slice(0, below.length));
    settings = withLayer(settings, confinement(path, given, settings));
  }
  const adapters = resolveAdapters(settings, locateIn(layers));
  const rules = layers.flatMap(rulesOf);
  const context = { path, source, settings, adapters, profile, rules };
  return {
    ...context,
    text,
    format,
    isModule,
    spellDirective,
    ...readSteps(blocks, context),
  };
}

/** Reads a document under the project's options, or says why it cannot be run. */
export async function tryToLoad(
  { path, fault }: Found,
  project: Project,
): Promise<Document | FileResult> {
  const failure = (error: string) => ({
    path,
    commands: [],
    unread: [],
    error,
  });
  return fault
    ? failure(`${path}: ${fault}`)
    : await loadDocument(path, project).catch(ifOurs(failure));
}
