import { relative } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { ifOurs } from "../model/errors.ts";
import { replaceText } from "../os/replace_text.ts";
import { realPathOf } from "../os/text_file.ts";
import type { Document } from "../read/read.ts";
import type { Step } from "../read/steps.ts";
import { applyFixes, splicesOf } from "./edits.ts";
import type { Fix } from "./fix.ts";
import { soundFixes } from "./verify.ts";

/** What fixing did to a document. */
export interface Repair {
  /** The steps whose fixes are in the file, or in the patch. */
  readonly made: ReadonlySet<Step>;
  /** Why each of the others was left. */
  readonly left: ReadonlyMap<Step, string>;
  readonly patch?: string;
  readonly error?: string;
}

function patchFor({ path, text }: Document, fixed: string): string {
  // git does not patch through a link.
  const name = relative(".", realPathOf(path));
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    `a/${name}`,
    `b/${name}`,
    text,
    fixed,
    undefined,
    undefined,
    options,
  );
}

function refusalOf(
  { format, source }: Document,
  fix: Fix,
): string | undefined {
  const written = format.write(
    fix.step.slot.block,
    splicesOf(fix),
    source,
  );
  return "refusal" in written ? written.refusal : undefined;
}

/** Why each fix that the page cannot hold is left. */
export function unwritable(
  document: Document,
  fixes: readonly Fix[],
): Map<Step, string> {
  const left = new Map<Step, string>();
  const writable = fixes.filter((fix) => {
    const refusal = refusalOf(document, fix);
    left.set(
      fix.step,
      refusal ??
        "written into the page, its output would be read as a prompt, as input or as a different result",
    );
    return refusal === undefined;
  });
  for (const { step } of soundFixes(document, writable)) left.delete(step);
  return left;
}

/** Makes the fixes, in the file or in a patch. */
export async function fixDocument(
  document: Document,
  sound: readonly Fix[],
  mode: "write" | "patch",
): Promise<Repair> {
  const left = new Map<Step, string>();
  const made = new Set<Step>(sound.map(({ step }) => step));
  if (made.size === 0) return { made, left };
  const fixed = applyFixes(document, sound);
  if (mode === "patch") return { made, left, patch: patchFor(document, fixed) };
  const unwritten = (reason: string, error?: string) => {
    for (const step of made) left.set(step, reason);
    return { made: new Set<Step>(), left, error };
  };
  return await replaceText(document.path, document.text, fixed).then(
    (isWritten) =>
      isWritten
        ? { made, left }
        : unwritten("the file changed on disk during the run"),
    ifOurs((error) => unwritten("the file could not be written", error)),
  );
}
