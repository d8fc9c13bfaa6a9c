/** Finds what belongs to this machine or this day in the lines that a fix would add. */
import { hostname } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { escapeRegExp } from "../match/kinds.ts";
import { inheritedEnvironment } from "../os/environment.ts";
import { NO_PUSH } from "../os/git.ts";
import { findProgram } from "../os/program.ts";
import { projectOf, TEMPORARY_FOLDERS } from "../os/project_folder.ts";
import { realPathOf } from "../os/text_file.ts";
import type { Document } from "../read/read.ts";
import type { Fix } from "./fix.ts";

/** What a value is, in words, and a pattern that finds it. */
type LocalValue = readonly [what: string, pattern: RegExp];

/** A shorter value, such as `true` or `en_US`, is in many outputs by chance. */
const SHORTEST_VALUE = 8;
/** Every machine has these, so only a path to an interpreter in them tells of this one. */
const SYSTEM_FOLDERS = [
  "/",
  "/usr",
  "/usr/local",
  "/opt",
  ...TEMPORARY_FOLDERS,
];
const SCRATCH_FOLDER = /\/rehearse-[0-9a-f]{6,}\b/;
const MINUTE_MS = 60_000;

function wordPattern(...texts: string[]): RegExp {
  const any = texts.map(escapeRegExp).join("|") || "(?!)";
  return RegExp(`(?<![\\w.-])(?:${any})(?![\\w-])`);
}

function folderPattern(folders: readonly string[]): RegExp {
  return wordPattern(
    ...folders.flatMap((folder) => [folder, realPathOf(folder)])
      .filter((folder) => !SYSTEM_FOLDERS.includes(folder)),
  );
}

/** The spellings of a moment's date, weekday and time in UTC, which is the zone of a page's commands. */
export function spellingsOf(now: Date): LocalValue[] {
  const year = now.getUTCFullYear();
  const [weekday, dd, monthName] = now.toUTCString().split(/,? /);
  const mm = now.toISOString().slice(5, 7);
  const day = `0?${Number(dd)}(?:st|nd|rd|th)?`;
  const name = `${monthName}[a-z]*`;
  const month = `(?:0?${Number(mm)}|${name})`;
  const otherYear = `(?!.*\\b(?!${year})(?:19|20)\\d\\d\\b)`;
  const dates = [
    [year, month, day].join("\\W{1,2}"),
    [month, day, year].join("\\W{1,2}"),
    [day, month, year].join("\\W{1,2}"),
    `${year}${mm}${dd}|${mm}/${dd}/${year % 100}`,
    `(?:${name} +${day}|${day} ${name})\\b${otherYear}`,
  ];
  const times = [0, 1, 2].map((minutes) =>
    new Date(now.getTime() - minutes * MINUTE_MS).toISOString().slice(11, 16)
  );
  return [
    ["today's date", RegExp(`(?<!\\d)(?:${dates.join("|")})(?!\\d)`)],
    ["today's weekday", RegExp(`\\b${weekday}(?:[a-z]*day)?\\b${otherYear}`)],
    [
      "the time of day",
      RegExp(`(?<![\\d:])(?:${times.join("|")})\\b${otherYear}`),
    ],
  ];
}

/** Where the document's interpreters are installed. Python's library, say, is in /opt/py/lib if its program is in /opt/py/bin. */
function interpreterPaths(
  { steps }: Document,
  env: Record<string, string>,
): RegExp {
  const commands = new Set(steps.map(({ adapter }) => adapter?.command[0]));
  const programs = [...commands]
    .flatMap((name) => name && findProgram(name, env) || []);
  const bins = [
    ...(env.PATH ?? "").split(":").filter((bin) => bin.startsWith("/")),
    ...programs.map((program) => dirname(realPathOf(program))),
  ];
  const inSystem = programs.map((program) => {
    const name = escapeRegExp(basename(program).replace(/[\d.]+$/, ""));
    return `/usr(?:/local)?/(?:bin|lib\\d*)/${name}(?![a-z])`;
  });
  const { source } = folderPattern(bins.map(dirname));
  return RegExp([source, ...inSystem].join("|"));
}

/** The values of this machine, as the commands of one document meet them. */
function machineValuesOf(document: Document): LocalValue[] {
  const { path, settings } = document;
  const env = inheritedEnvironment();
  const variables = Object.entries(env)
    .filter(([name]) => !Object.hasOwn(settings.env, name))
    .flatMap(([name, value]) =>
      value.split("\n").map((line) => line.trim())
        .filter(({ length }) => length >= SHORTEST_VALUE)
        .map((line): LocalValue => [
          `the value of the inherited variable ${name}`,
          // A repr or JSON puts a backslash before a quote or another backslash.
          RegExp(escapeRegExp(line).replace(/['"]|\\\\/g, "\\\\?$&")),
        ])
    );
  const hosts = [hostname()].filter((name) => name !== "localhost");
  return [
    [
      "a temporary folder, which changes with each run (add path to varies, or write ... in its place)",
      SCRATCH_FOLDER,
    ],
    ["the address that keeps a copy from pushing", RegExp(NO_PUSH)],
    ["the project's path", folderPattern([projectOf(dirname(resolve(path)))])],
    ["the home folder's path", folderPattern(env.HOME ? [env.HOME] : [])],
    ["an interpreter's path", interpreterPaths(document, env)],
    ["this host's name", wordPattern(...hosts)],
    ...variables,
  ];
}

const machineValues = new WeakMap<Document, LocalValue[]>();

/** What the fix would add of the machine's values or of today's, unless the example spells that out already. */
export function localValueIn(
  { added, seen, rules }: Fix,
  document: Document,
): string | undefined {
  const machine = machineValues.get(document) ?? machineValuesOf(document);
  machineValues.set(document, machine);
  const text = added.join("\n");
  const written = [seen.command, ...seen.expected].join("\n");
  const today = rules.varies?.includes("date") ? [] : spellingsOf(new Date());
  return [...machine, ...today].find(([, pattern]) =>
    pattern.test(text) && !pattern.test(written)
  )?.[0];
}
