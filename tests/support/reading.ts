import {
  loadLanguages,
  resolveAdapters,
} from "../../src/core/config/adapters.ts";
import { rulesOf } from "../../src/core/config/rules.ts";
import { settingsFrom } from "../../src/core/config/settings.ts";
import { format as markdown } from "../../src/formats/markdown.ts";
import { loadPartsFor } from "../../src/formats/markdown/optional.ts";
import { splitSource } from "../../src/core/model/source.ts";
import { readSteps } from "../../src/core/read/read.ts";
import { loadPasteReader } from "../../src/core/read/transcripts.ts";

await loadPartsFor();
await loadPasteReader();
export const BUILT_INS = await loadLanguages();

/** Reads a page as a run would, with no file and no process. */
export function documentOf(
  text,
  options = {},
  format = markdown,
  path = "a.md",
) {
  const settings = settingsFrom([options]);
  const source = splitSource(text);
  const context = {
    path,
    source,
    settings,
    adapters: resolveAdapters(BUILT_INS, settings, String),
    rules: rulesOf({ options, locate: (keys) => keys.join(".") }),
  };
  return {
    ...context,
    text,
    format,
    ...readSteps(format.scan(source, path), context),
  };
}

/** A step in one line, such as `2 bash: echo a -> a`. */
export function brief(
  { line, kind, adapter, text, expected, skipReason, handOver },
) {
  const label = handOver
    ? "hand-over"
    : kind === "command"
    ? adapter.name
    : kind;
  const shown = expected?.length ? ` -> ${expected.join("|")}` : "";
  return `${line} ${skipReason ? "skip " : ""}${label}: ${
    text.trim().replaceAll("\n", "|")
  }${shown}`;
}
