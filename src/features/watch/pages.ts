import { diffArrays } from "diff";
import { formatNameOf, FORMATS } from "../../formats/index.ts";
import { ifOurs } from "../../core/model/errors.ts";
import { splitSource } from "../../core/model/source.ts";
import { readText } from "../../core/os/text_file.ts";
import type { Document } from "../../core/read/read.ts";
import { planFor } from "../../core/run/plan.ts";
import type { Found } from "../../app/find_files.ts";
import { tryToLoad } from "../../app/load.ts";
import type { Project } from "../../app/project.ts";
import { signatureOf } from "./signature.ts";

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

/** The words of the steps that see the project's files. A module's prelude names the module itself. */
function wordsOf({ steps, settings }: Document): string[] {
  const isInScratch = planFor(steps, settings).workdir === "temp";
  return steps.filter((step) =>
    !step.skipReason && !(step.kind === "setup" && step.isPrelude) &&
    (!isInScratch || step.kind === "source" || step.text.includes("$REHEARSE_"))
  ).flatMap(({ text }) => text.split(/[^\p{L}\d_.-]+/u));
}

/** What a save did to a page. A change of `code` may concern every page. */
export type Edit = "nothing" | "text" | "commands" | "code";

/** A watched document, as it was last seen. */
export class Page {
  #text: string | undefined;
  #signature: string | undefined;
  /** The last version in which the chosen lines held examples. */
  #anchor: { text: string; lines: readonly number[] } | undefined;
  #words = new Set<string>();
  isModule: boolean;

  constructor(public found: Found) {
    this.isModule = FORMATS[formatNameOf(found.path)].isModule === true;
  }

  /** Whether it may read the project's file of this name. */
  mentions(name: string): boolean {
    return this.#words.has(name);
  }

  /** Reads it again, and follows its chosen lines. */
  async look(project: Project): Promise<Edit> {
    const text = await Promise.resolve(this.found.path).then(readText).catch(
      ifOurs(() => undefined),
    );
    const anchor = this.#anchor;
    if (anchor && text !== undefined) {
      this.found = {
        ...this.found,
        lines: anchor.lines.map((line) => movedLine(line, anchor.text, text)),
      };
    }
    const loaded = await tryToLoad(this.found, project, false);
    const document = "steps" in loaded ? loaded : undefined;
    const { lines } = this.found;
    if (document && lines) this.#anchor = { text: document.text, lines };
    this.isModule = document ? document.isModule === true : this.isModule;
    this.#words = new Set(document && wordsOf(document));
    const signature = document && signatureOf(document);
    const edit =
      signature !== this.#signature || (!document && text !== this.#text)
        ? this.isModule ? "code" : "commands"
        : text === this.#text
        ? "nothing"
        : "text";
    [this.#text, this.#signature] = [text, signature];
    return edit;
  }
}
