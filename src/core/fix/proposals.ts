import { relative } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { ifOurs } from "../model/errors.ts";
import { replaceText } from "../os/replace_text.ts";
import { realPathOf } from "../os/text_file.ts";
import type { Document } from "../read/read.ts";
import type { Step } from "../read/steps.ts";
import type { FixEvidence } from "./decision.ts";
import { applyFixes } from "./edits.ts";
import type { Fix } from "./fix.ts";
import { MISREAD, soundFixes } from "./verify.ts";

/** What is to become of one wrong output. */
export interface Proposal {
  /** Absent if no fix could be written, even under `--force`. */
  readonly fix?: Fix;
  /** Absent for a fix that needs none, as under `--force`. */
  readonly evidence?: FixEvidence;
  /** Why the output is left as it is. */
  readonly refusal?: string;
}

/** The proposals for one document. */
export class Proposals {
  readonly byStep = new Map<Step, Proposal>();

  constructor(readonly document: Document) {}

  get accepted(): Fix[] {
    return [...this.byStep.values()].flatMap(({ fix, refusal }) =>
      fix && !refusal ? [fix] : []
    );
  }

  /** Gives up those of the accepted fixes that the page cannot hold together. */
  dropUnsound(): void {
    const { document, accepted } = this;
    const sound = new Set(soundFixes(document, accepted));
    this.#drop(accepted.filter((fix) => !sound.has(fix)), MISREAD);
  }

  /** Makes the accepted fixes, in the file or in a patch. `drafts` gets the text that the patch would give. */
  async make(
    mode?: "write" | "patch",
    drafts?: Map<string, string>,
  ): Promise<{ patch?: string; error?: string }> {
    const { document: { path, text }, accepted } = this;
    if (accepted.length === 0) return {};
    const fixed = applyFixes(this.document, accepted);
    if (mode === "patch") {
      drafts?.set(realPathOf(path), fixed);
      // git does not patch through a link.
      const name = relative(".", realPathOf(path));
      const names = [`a/${name}`, `b/${name}`] as const;
      const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
      const patch = createTwoFilesPatch(
        ...names,
        text,
        fixed,
        undefined,
        undefined,
        options,
      );
      return { patch };
    }
    try {
      if (!await replaceText(path, text, fixed)) {
        this.#drop(accepted, "the file changed on disk during the run");
      }
      return {};
    } catch (cause) {
      this.#drop(accepted, "the file could not be written");
      return ifOurs((error) => ({ error }))(cause);
    }
  }

  #drop(fixes: readonly Fix[], refusal: string): void {
    for (const { step } of fixes) this.byStep.set(step, { refusal });
  }
}
