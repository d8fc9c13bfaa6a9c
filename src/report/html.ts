import style from "./html.css" with { type: "text" };
import { causesOf, isFailure } from "./causes.ts";
import { failureHtml, html } from "./html_text.ts";
import { countsOf } from "./pretty.ts";
import { type FileResult, summarize } from "./results.ts";
import { headOf, plural } from "./text.ts";

const MOST_CAUSES = 30;
const MOST_PLACES = 5;

/** Counts the examples by what became of them. */
function shares(files: readonly FileResult[]): string {
  const { compared, passed, ...others } = summarize(files);
  const { fixed, failed, known, skipped, unread } = others;
  const run = passed - compared;
  const counts = { compared, run, fixed, failed, known, skipped, unread };
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  const words =
    parts.map(([name, count]) =>
      `<span class="${name}">${count} ${name.replace("run", "only run")}</span>`
    ).join(" ") || "no examples";
  return `<p class="counts">${words}</p>`;
}

function causes(files: readonly FileResult[]): string[] {
  const groups = causesOf(files);
  const numbers = new Map(files.map(({ path }, at) => [path, at]));
  const linkTo = ({ path, line }: { path: string; line: number }) =>
    `<a href="#f${numbers.get(path)}-${line}">${html(path)}:${line}</a>`;
  const rows = groups.slice(0, MOST_CAUSES).map(({ message, places }) => {
    // A command that was blocked has no entry to link to.
    const links = places.filter(({ isBlocked }) => !isBlocked).map(linkTo);
    if (links.length > MOST_PLACES) links.splice(MOST_PLACES, Infinity, "…");
    const where = `<p class="dim">${links.join(", ")}</p>`;
    return `<li><b>${places.length}</b> ${html(message)}${where}</li>`;
  });
  if (groups.length > MOST_CAUSES) {
    rows.push(`<li>${plural(groups.length - MOST_CAUSES, "rarer cause")}</li>`);
  }
  return rows.length > 0 ? ["<h2>Causes</h2><ul>", ...rows, "</ul>"] : [];
}

function failuresOf({ path, commands, error }: FileResult, at: number) {
  const entries = commands.filter(isFailure).map((result) => {
    const name = result.status === "known" ? "known" : "failed";
    const body = `<b class="${name}">${name}</b>${failureHtml(path, result)}`;
    return `<article id="f${at}-${result.line}">${body}</article>`;
  });
  if (error) entries.unshift(`<pre class="red">${html(error)}</pre>`);
  const heading = `<h2 id="f${at}">Failures in ${html(path)}</h2>`;
  return entries.length > 0 ? [heading, ...entries] : [];
}

/** What was not checked, and the warnings: the rest of the work. */
function notesOf({ commands, unread, warnings = [] }: FileResult): string[] {
  const notes: [line: number, label: string, text: string][] = [];
  for (const { line, reason } of unread) notes.push([line, "unread", reason]);
  for (const each of warnings) notes.push([each.line, "warning", each.message]);
  for (const { line, command, status, reason, warning } of commands) {
    if (status === "skipped") {
      notes.push([line, status, `${headOf(command)} (${reason})`]);
    }
    if (warning) notes.push([line, "warning", warning]);
  }
  const count = plural(notes.length, "note");
  return notes.length === 0 ? [] : [
    `<details><summary>${count}: skipped, unread and warnings</summary><ul>`,
    ...notes.sort(([a], [b]) => a - b).map(([line, label, text]) =>
      `<li><b class="${label}">${label}</b> line ${line}: ${html(text)}</li>`
    ),
    "</ul></details>",
  ];
}

function fileRow(file: FileResult, at: number): string[] {
  const name = html(file.path);
  const hasFailures = file.error || file.commands.some(isFailure);
  return [
    `<li>${hasFailures ? `<a href="#f${at}">${name}</a>` : name}`,
    file.error ? '<b class="red">error</b>' : "",
    shares([file]),
    ...notesOf(file),
    "</li>",
  ];
}

/** One page that needs no script and loads nothing. */
export function htmlReport(
  all: readonly FileResult[],
  status: number,
): string {
  const files = all.filter(({ commands, unread, error, warnings }) =>
    commands.length > 0 || unread.length > 0 || error || warnings?.length
  );
  const title = `rehearse: ${countsOf(summarize(files), true)}`;
  return [
    "<!doctype html>",
    '<html lang="en"><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `<title>${title}</title>`,
    `<style>${style}</style>`,
    `<h1>${title}</h1>`,
    `<p>${plural(files.length, "file")}; the exit status is ${status}.</p>`,
    shares(files),
    ...causes(files),
    "<h2>Files</h2><ul>",
    ...files.flatMap(fileRow),
    "</ul>",
    ...files.flatMap(failuresOf),
    "</html>",
  ].join("\n");
}
