import { relative } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { RehearseError } from "../model/errors.ts";
import type { Document } from "../app/load.ts";
import type { CommandResult, FileResult } from "../report/results.ts";
import { realPathOf } from "../os/text_file.ts";
import { applyProposals } from "./edits.ts";
import type { Proposal } from "./proposal.ts";
import { soundProposals } from "./verify.ts";
import { replaceText } from "../os/replace_text.ts";

const OTHER_FORMAT = /\.(pyi?|re?st|adoc|asciidoc|asc)$/i;

type Update = (result: CommandResult) => CommandResult;

function left(unfixed: string): Update {
  return (result) => ({ ...result, unfixed });
}

function updated(
  file: FileResult,
  proposals: readonly Proposal[],
  update: Update,
): FileResult {
  const lines = new Set(proposals.map(({ step }) => step.line));
  const isProposed = ({ line, status }: CommandResult) =>
    status === "failed" && lines.has(line);
  return {
    ...file,
    commands: file.commands.map((result) =>
      isProposed(result) ? update(result) : result
    ),
  };
}

function patchFor({ path, text }: Document, fixed: string): string {
  // git does not patch through a link.
  const name = relative(".", realPathOf(path));
  return createTwoFilesPatch(
    `a/${name}`,
    `b/${name}`,
    text,
    fixed,
    undefined,
    undefined,
    {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    },
  );
}

/** Makes the proposals that read back right, in the file or in a patch, and updates the results. */
export async function fixDocument(
  document: Document,
  results: FileResult,
  proposals: readonly Proposal[],
  mode: "write" | "patch",
): Promise<FileResult> {
  if (OTHER_FORMAT.test(document.path)) {
    return updated(
      results,
      proposals,
      left(
        "the file is not Markdown, so its output cannot be told from its other text",
      ),
    );
  }
  const sound = soundProposals(document, proposals);
  const isSound = new Set(sound);
  const file = updated(
    results,
    proposals.filter((proposal) => !isSound.has(proposal)),
    left(
      "written into the page, its output would be read as a prompt, as input or as a different result",
    ),
  );
  if (sound.length === 0) return file;
  const fixed = applyProposals(document.saved, sound);
  if (mode === "patch") {
    return {
      ...updated(file, sound, (result) => ({ ...result, isInPatch: true })),
      patch: patchFor(document, fixed),
    };
  }
  try {
    const isWritten = await replaceText(document.path, document.text, fixed);
    return updated(
      file,
      sound,
      isWritten
        ? ({ hint: _, ...result }) => ({ ...result, status: "fixed" })
        : left("the file changed on disk during the run"),
    );
  } catch (error) {
    if (!(error instanceof RehearseError)) throw error;
    return {
      ...updated(file, sound, left("the file could not be written")),
      error: [file.error, error.message].filter(Boolean).join("\n"),
    };
  }
}
