import { resolve } from "node:path";
import { diffArrays } from "diff";
import { settingsFrom } from "../../core/config/settings.ts";
import { formatNameOf, FORMATS } from "../../formats/index.ts";
import { ifOurs } from "../../core/model/errors.ts";
import { splitSource } from "../../core/model/source.ts";
import { readText } from "../../core/os/text_file.ts";
import type { Found } from "../../app/find_files.ts";
import { tryToLoad } from "../../app/load.ts";
import type { Project } from "../../app/project.ts";

/** Where a line stands after an edit. One that was rewritten keeps its place among the new lines. */
export function movedLine(line: number, before: string, after: string): number {
  const parts = diffArrays([...splitSource(before).lines], [
    ...splitSource(after).lines,
  ]);
  let [from, to] = [1, 1];
  for (const [at, { added, removed, count }] of parts.entries()) {
    if (!added && line < from + count) {
      const next = parts[at + 1];
      const room = !removed ? count : next?.added ? next.count : 1;
      return to + Math.min(line - from, room - 1);
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return line;
}

/** A watched document, as it was last seen. */
export class WatchedPage {
  #text: string | undefined;
  /** The last version in which the chosen lines held examples. */
  #anchor: { text: string; lines: readonly number[] } | undefined;
  /** The same for the files that share an interpreter, and so must keep their order. */
  unit: string;

  constructor(public found: Found) {
    const format = formatNameOf(found.path);
    this.unit = FORMATS[format].isModule ? `\0${format}` : found.path;
  }

  /** Reads it again, and follows its chosen lines. Tells whether its text has changed. */
  async look(project: Project): Promise<boolean> {
    const text = await Promise.resolve(this.found.path).then(readText).catch(
      ifOurs(() => undefined),
    );
    const settings = settingsFrom(
      project.layersFor(resolve(this.found.path)).map(({ options }) => options),
    );
    // Inside pytest, a page shares its interpreter with the modules.
    if (settings.compat === "pytest" && text?.includes(">>>")) {
      this.unit = "\0python";
    }
    const anchor = this.#anchor;
    if (anchor && text !== undefined) {
      this.found = {
        ...this.found,
        lines: anchor.lines.map((line) => movedLine(line, anchor.text, text)),
      };
    }
    const { lines } = this.found;
    if (lines) {
      const loaded = await tryToLoad(this.found, project, false);
      if ("steps" in loaded) this.#anchor = { text: loaded.text, lines };
    }
    const hasChanged = text !== this.#text;
    this.#text = text;
    return hasChanged;
  }
}
