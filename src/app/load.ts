import { resolve } from "node:path";
import { DEFAULT_SHELL, LANGUAGES } from "../../shells/index.ts";
import type { Language, ResolvedAdapter } from "../core/adapter/adapter.ts";
import { profileFor } from "../features/compat/index.ts";
import { loadLanguages, resolveAdapters } from "../core/config/adapters.ts";
import { frontMatterLayers } from "../core/config/front_matter.ts";
import { locateIn } from "../core/config/layer.ts";
import { rulesOf } from "../core/config/rules.ts";
import {
  type Settings,
  settingsFrom,
  withLayer,
} from "../core/config/settings.ts";
import { formatNameOf, FORMATS } from "../formats/index.ts";
import { type Block, blocksIn } from "../core/model/blocks.ts";
import { isExample } from "../core/read/steps.ts";
import { comparesValues, loadValues } from "../core/match/values.ts";
import { ifOurs } from "../core/model/errors.ts";
import type { DocumentOptions } from "../core/model/options.ts";
import { splitSource } from "../core/model/source.ts";
import { readText } from "../core/os/text_file.ts";
import { mayBeIn } from "../core/read/prompts.ts";
import { type Document, readSteps } from "../core/read/read.ts";
import { loadPasteReader } from "../core/read/transcripts.ts";
import type { FileResult } from "../report/results.ts";
import type { Found } from "./find_files.ts";
import type { Project } from "./project.ts";
import { confinement } from "./hosts.ts";

/** The languages that these blocks may be in. Any may serve a configured adapter or a mark's condition. */
function languagesFor(
  blocks: readonly Block[],
  settings: Settings,
): readonly Language[] {
  const code = blocks.filter((block) => block.kind === "code");
  if (
    Object.keys(settings.adapters).length > 0 ||
    code.some(({ marks }) => marks?.some(({ condition }) => condition))
  ) return LANGUAGES;
  const isUsed = mayBeIn(code);
  return LANGUAGES.filter((each) =>
    each.name === DEFAULT_SHELL || isUsed(each) || each.isServed?.(settings)
  );
}

async function loadDocument(
  { path, lines }: Found,
  project: Project,
  mayChange: boolean,
): Promise<Document> {
  const below = project.layersFor(resolve(path));
  const name =
    below.findLast(({ options }) => options["read-as"])?.options["read-as"] ??
      formatNameOf(path);
  const { load, isModule, directive: spellDirective } = FORMATS[name];
  const text = readText(path, FORMATS[name].needsNoReading);
  const source = splitSource(text);
  const isMarkdown = name === "markdown";
  const { format } = await load(mayChange ? undefined : text);
  const groups = format.scan(source, path);
  const blocks = blocksIn(groups);
  const variant = FORMATS[name].variant ?? format.variantFor?.(blocks) ?? "";
  // Another tool's front matter is no concern of ours on a page with nothing to check.
  const isOurs = blocks.some(({ kind }) => kind === "code") ||
    /rehears/i.test(text);
  const layers = [
    ...below,
    ...isMarkdown && isOurs ? await frontMatterLayers(source, path) : [],
  ];
  const options = layers.map(({ options }) => options);
  const [{ folder }] = project.layers;
  const profile = await profileFor(path, name, blocks, options, folder);
  // Whoever asks for a scratch folder must get one, whatever the document says.
  const { workdir } = project.flags.options;
  const settingsUnder = (levels: readonly DocumentOptions[]) =>
    settingsFrom([
      profile?.preset ?? { cwd: isModule ? Deno.cwd() : undefined },
      ...levels,
      isModule ? { isolate: "document" } : {},
      workdir ? { workdir } : {},
    ]);
  let settings = settingsUnder(options);
  if (options.some(({ sandbox }) => sandbox)) {
    const given = settingsUnder(options.slice(0, below.length));
    settings = withLayer(settings, confinement(path, given, settings));
  }
  const rules = layers.flatMap(rulesOf);
  const varied = (adapter: ResolvedAdapter) =>
    profile?.adapter(adapter, settings) ??
      { ...adapter, ...adapter.variants?.[variant] };
  async function readWith(languages: readonly Language[], withParsers = true) {
    if (withParsers) await loadPasteReader();
    const loaded = (await loadLanguages(languages, { withParsers })).map(
      varied,
    );
    const adapters = resolveAdapters(loaded, settings, locateIn(layers));
    const context = { path, source, settings, adapters, profile, rules };
    const reading = readSteps(groups, context);
    const needsValues = reading.steps.some((step) =>
      isExample(step) && comparesValues(step.rules)
    );
    if (needsValues) await loadValues();
    const cwd = profile?.sharedFolder?.(reading.steps, settings);
    const document = {
      ...context,
      text,
      format,
      isModule,
      ...cwd && { isModule: true, settings: { ...settings, cwd } },
      spellDirective,
      ...reading,
    };
    if (blocks.some((block) => "included" in block)) {
      const { withoutPlainIncludes } = await import("./includes.ts");
      document.unread = withoutPlainIncludes(document, blocks, project);
    }
    if (!lines) return document;
    const { selectionOf } = await import("../core/read/selection.ts");
    return { ...document, selection: selectionOf(document, blocks, lines) };
  }
  if (mayChange || profile?.stepsOf) return await readWith(LANGUAGES);
  const likely = languagesFor(blocks, settings);
  // A block may need its parser, and an option or a directive may name another language.
  return await readWith(likely, false)
    .catch(ifOurs(() => readWith(likely)))
    .catch(ifOurs(() => readWith(LANGUAGES)));
}

/** Reads a document under the project's options, or says why it cannot be run. */
export async function tryToLoad(
  found: Found,
  project: Project,
  /** Whether a fix may read it again, with output that has another language's prompt. */
  mayChange = true,
): Promise<Document | FileResult> {
  const { path, fault } = found;
  const failure = (error: string) => ({
    path,
    commands: [],
    unread: [],
    error,
  });
  if (fault) return failure(`${path}: ${fault}`);
  return await loadDocument(found, project, mayChange).catch(ifOurs(failure));
}
