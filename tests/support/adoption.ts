import { pageOf as unrun } from "../../src/features/adopt/page.ts";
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

export function draftOf({ path, samples, document }, offers) {
  const steps = [
    ...document.steps,
    ...offers.flatMap(({ steps = [] }) => steps),
  ];
  return { path, samples, offers, steps };
}
