/** Which files an adopted config takes. Pure. */
import { formatNameOf, FORMATS } from "../../formats/index.ts";
import type { Clause } from "./offer.ts";
import type { Survey } from "./survey.ts";

const MOST_ROOTS = 8;
const USUAL_DOCS = /^(readme\.\w+$|(docs?|documentation|guides?|manual)\/)/i;

/** The docs' folder often has a link to such a page, which the survey does not see as a second file. */
const OFTEN_LINKED = /^(contribut|change|hacking|history)\w*\.\w+$/i;

/** A path as a pattern that matches only it. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[\]{}()!+@|]/g, "[$&]").replaceAll("[!]", "\\!");
}

/**
 * `files`, `formats` and `exclude`, given the documents that have examples. It names the entries at the project's top
 * that hold these, the README and the docs' folders, so that a page or an example which is added later is read.
 */
export function scopeOf(
  documents: readonly { page: { path: string } }[],
  { prose, named, left, base }: Survey,
): { clauses: Clause[]; takes(path: string): boolean } {
  const all = documents.map(({ page }) => page.path).concat(
    prose.filter((path) => USUAL_DOCS.test(path)),
  );
  const tops = [...new Set(all.map((path) => path.split("/")[0]))].sort();
  const roots = tops.length > MOST_ROOTS ? ["."] : tops.map(literalGlob);
  const isUnderRoot = (path: string) =>
    named.length > 0 || roots[0] === "." || tops.includes(path.split("/")[0]);
  const formats = [...new Set(all.map(formatNameOf))].sort();
  const takes = (path: string) =>
    named.includes(path) ||
    (formats.includes(formatNameOf(path)) && isUnderRoot(path));
  const exclude = [...left.keys()].filter((path) =>
    takes(path) ||
    (!FORMATS[formatNameOf(path)].isModule &&
      (!path.includes("/") || isUnderRoot(path)))
  ).map((path) => (OFTEN_LINKED.test(path) ? "**/" : "") + literalGlob(path));
  const hasFormats = base.some(({ options }) => options.formats);
  const options = {
    files: named.length > 0 ? named : roots,
    ...!hasFormats && formats.join() !== "markdown" && { formats },
  };
  const why = "not for users, or cannot be run";
  const excluded = exclude.length > 0 ? [{ why, options: { exclude } }] : [];
  return { clauses: [{ why: "", options }, ...excluded], takes };
}
