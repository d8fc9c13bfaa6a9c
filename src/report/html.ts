import style from "./html.css" with { type: "text" };
import { causesOf, isFailure } from "./causes.ts";
import { failureHtml, html } from "./html_text.ts";
import { type FileResult, summarize } from "./results.ts";
import { headOf, plural } from "./text.ts";

const ENTRIES_IN_SECTION = 10;
const MOST_CAUSES = 30;
const MOST_PLACES = 5;

/** A bar of the examples by what became of them, and the same in words. */
function shares(files: readonly FileResult[]): string {
  const { compared, passed, fixed, failed, known, skipped, unread } = summarize(
    files,
  );
  const run = passed - compared;
  const parts = Object.entries({
    compared,
    run,
    fixed,
    failed,
    known,
    skipped,
    unread,
  })
    .filter(([, count]) => count > 0);
  const bar = parts.map(([name, count]) =>
    `<span class="${name}" style="flex:${count}"></span>`
  );
  const words = parts.map(([name, count]) =>
    `<span class="${name}">${count} ${
      name === "run" ? "only run" : name
    }</span>`
  );
  return `<div class="bar">${bar.join("")}</div><p class="counts">${
    words.join(" ") || "no examples"
  }</p>`;
}

function causes(files: readonly FileResult[]): string[] {
  const groups = causesOf(files);
  const numbers = new Map(files.map(({ path }, at) => [path, at]));
  const rows = groups.slice(0, MOST_CAUSES).map(({ message, places }) => {
    // A command that was blocked has no entry to link to.
    const links = places.filter(({ isBlocked }) => !isBlocked).map((
      { path, line },
    ) => `<a href="#f${numbers.get(path)}-${line}">${html(path)}:${line}</a>`);
    return `<li><b>${places.length}</b> ${html(message)}<p class="dim">${
      links.slice(0, MOST_PLACES).join(", ")
    }${links.length > MOST_PLACES ? ", …" : ""}</p></li>`;
  });
  if (groups.length > MOST_CAUSES) {
    rows.push(`<li>${plural(groups.length - MOST_CAUSES, "rarer cause")}</li>`);
  }
  return rows.length > 0 ? ["<h2>Causes</h2><ul>", ...rows, "</ul>"] : [];
}

function inSections(entries: readonly string[]): string[] {
  const groups = Map.groupBy(
    entries,
    (_, at) => Math.floor(at / ENTRIES_IN_SECTION),
  );
  return [...groups.values()].map((some) =>
    `<section>${some.join("\n")}</section>`
  );
}

function failuresOf(
  { path, commands, error }: FileResult,
  at: number,
): string[] {
  const entries = commands.filter(isFailure).map((result) => {
    const label = result.status === "known" ? "known" : "failed";
    return `<article id="f${at}-${result.line}"><p><b class="${label}">${label}</b> <code>${
      html(path)
    }:${result.line}</code> ${html(result.reason ?? "")}</p>${
      failureHtml(result)
    }</article>`;
  });
  if (error) {
    entries.unshift(`<article><pre class="red">${html(error)}</pre></article>`);
  }
  return entries;
}

/** What was not checked, and the warnings: the rest of the work. */
function notesOf({ commands, unread, warnings = [] }: FileResult): string[] {
  const notes = [
    ...unread.map(({ line, reason }) => ({
      line,
      label: "unread",
      text: reason,
    })),
    ...warnings.map(({ line, message }) => ({
      line,
      label: "warning",
      text: message,
    })),
    ...commands.flatMap(({ line, command, status, reason, warning }) => [
      ...status === "skipped"
        ? [{ line, label: status, text: `${headOf(command)} (${reason})` }]
        : [],
      ...warning ? [{ line, label: "warning", text: warning }] : [],
    ]),
  ].sort((a, b) => a.line - b.line);
  return notes.length === 0 ? [] : [
    `<details><summary>${
      plural(notes.length, "note")
    }: skipped, unread and warnings</summary><ul>`,
    ...notes.map(({ line, label, text }) =>
      `<li><b class="${label}">${label}</b> line ${line}: ${html(text)}</li>`
    ),
    "</ul></details>",
  ];
}

function fileRow(file: FileResult, at: number, hasFailures: boolean): string[] {
  const name = html(file.path);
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
  const { passed, failed, known } = summarize(files);
  const title = `rehearse: ${passed} passed, ${failed} failed${
    known ? `, ${known} known` : ""
  }`;
  const failures = files.map(failuresOf);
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
    ...files.flatMap((file, at) => fileRow(file, at, failures[at].length > 0)),
    "</ul>",
    ...failures.flatMap((entries, at) =>
      entries.length === 0 ? [] : [
        `<h2 id="f${at}">Failures in ${html(files[at].path)}</h2>`,
        ...inSections(entries),
      ]
    ),
    "</html>",
  ].join("\n");
}
