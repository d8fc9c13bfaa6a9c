/** Whether the file that a page includes holds examples, which the page's own check passes over. */
import { dirname, join, resolve } from "node:path";
import type { Block } from "../core/model/blocks.ts";
import { ifOurs } from "../core/model/errors.ts";
import type { Unread } from "../core/model/report_data.ts";
import { foldersUp } from "../core/os/project_folder.ts";
import { readText, statOf } from "../core/os/text_file.ts";
import type { Document } from "../core/read/read.ts";
import type { Project } from "./project.ts";
import { FAMILIAR_PROMPT } from "../guess/familiar_prompts.ts";

const TEST_DIRECTIVE = /^\s*(\.\. +|[`~:]{3,}\{)(doctest|testcode)\b/;

/** For Sphinx, a path from `/` starts in the source folder, which is somewhere above the page. */
function locate(included: string, folder: string): string | undefined {
  const folders = included.startsWith("/") ? foldersUp(folder) : [folder];
  return folders.map((each) => join(each, included)).find(statOf);
}

function holdsExamples(path: string): boolean {
  try {
    return readText(path).split("\n").some((line) =>
      FAMILIAR_PROMPT.test(line) || TEST_DIRECTIVE.test(line)
    );
  } catch (error) {
    return ifOurs(() => false)(error);
  }
}

/** The unread blocks, less the includes of files that have no example or that this run checks themselves. */
export function withoutPlainIncludes(
  { path: page, unread }: Pick<Document, "path" | "unread">,
  blocks: readonly Block[],
  project: Project,
): Unread[] {
  function isPlain(block: Block): boolean {
    if (block.kind !== "code" || block.included === undefined) return false;
    const path = locate(block.included, dirname(resolve(page)));
    return !path || project.has(path) || !holdsExamples(path);
  }
  const plain = new Set(blocks.filter(isPlain).map(({ line }) => line));
  return unread.filter(({ line }) => !plain.has(line));
}
