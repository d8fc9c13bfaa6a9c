import { parse } from "yaml";
import { pageOf as unrun } from "../../src/features/adopt/page.ts";
import { configText } from "../../src/features/adopt/config.ts";
import { documentsIn } from "../../src/features/adopt/reading.ts";
import { guardsFor } from "../../src/features/adopt/skips.ts";
import { documentOf } from "./reading.ts";

/** A project that holds these files, on a machine that has only ls and echo. */
export function projectOf(files = {}) {
  return {
    read: (path) => files[path],
    kindOf: (path) => path in files ? "file" : undefined,
    foldersIn: () => [],
    hasProgram: (name) => name === "ls" || name === "echo",
  };
}

/** A Markdown page that has not run yet. */
export function pageOf(text, options = {}, path = "a.md") {
  const document = documentOf(text, options, undefined, path);
  return unrun(document, Deno.cwd(), projectOf());
}

/** The steps that a page has under the config for these offers, with the exceptions that they call for on `adopted`. */
export function stepsUnder(offers, text, adopted = text) {
  const guards = guardsFor(documentsIn([{ pages: [pageOf(adopted)], offers }]));
  const { blocks = [], overrides = [] } =
    parse(configText([], [{ offers }, ...guards])) ?? {};
  const rules = [...blocks, ...overrides.flatMap(({ blocks }) => blocks)];
  return documentOf(text, { blocks: rules }).steps;
}
