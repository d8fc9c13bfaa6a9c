import { relative } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { ifOurs } from "../model/errors.ts";
import { replaceText } from "../os/replace_text.ts";
import { realPathOf } from "../os/text_file.ts";
import type { Document } from "../read/read.ts";
import { applyFixes } from "./edits.ts";
import type { Proposals } from "./proposals.ts";

/** What fixing did to a document. */
export interface Repair {
  /** Why the fixes are not in the file. */
  readonly unwritten?: string;
  readonly patch?: string;
  /** The text that the patch would give. */
  readonly draft?: string;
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

/** Makes the fixes, in the file or in a patch. */
export async function fixDocument(
  { document, accepted }: Proposals,
  mode: "write" | "patch",
): Promise<Repair> {
  if (accepted.length === 0) return {};
  const fixed = applyFixes(document, accepted);
  if (mode === "patch") {
    return { patch: patchFor(document, fixed), draft: fixed };
  }
  return await replaceText(document.path, document.text, fixed).then(
    (isWritten) =>
      isWritten ? {} : { unwritten: "the file changed on disk during the run" },
    ifOurs((error) => ({ unwritten: "the file could not be written", error })),
  );
}
