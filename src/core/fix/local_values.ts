/** Finds what belongs to this machine or this day in the lines that a fix would add. */
import { hostname } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { textsOf } from "../match/changes.ts";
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
  const format = (options: Intl.DateTimeFormatOptions) =>
    now.toLocaleString("en", { ...options, timeZone: "UTC" });
  const year = now.getUTCFullYear();
  const day = `0?${now.getUTCDate()}(?:st|nd|rd|th)?`;
  const name = `(?:${format({ month: "long" })}|${format({ month: "short" })})`;
  const month = `(?:0?${now.getUTCMonth() + 1}|${name})`;
  const [iso, ...recent] = [0, 0, 1, 2].map((minutes) =>
    new Date(now.getTime() - minutes * MINUTE_MS).toISOString()
  );
  const otherYear = `(?!.*\\b(?!${year})(?:19|20)\\d\\d\\b)`;
  const dates = [
    [year, month, day].join("\\W{1,2}"),
    [month, day, year].join("\\W{1,2}"),
    [day, month, year].join("\\W{1,2}"),
    iso.slice(0, 10).replaceAll("-", ""),
    format({ month: "2-digit", day: "2-digit", year: "2-digit" }),
    `(?:${name} +${day}|${day} ${name})\\b${otherYear}`,
  ];
  const weekday = `${format({ weekday: "long" })}|${
    format({ weekday: "short" })
  }`;
  const times = recent.map((time) => time.slice(11, 16));
  return [
    ["today's date", RegExp(`(?<!\\d)(?:${dates.join("|")})(?!\\d)`)],
    ["today's weekday", RegExp(`\\b(?:${weekday})\\b${otherYear}`)],
    [
      "the time of day",
      RegExp(`(?<![\\d:])(?:${times.join("|")})\\b${otherYear}`),
    ],
  ];
}

/** The values of this machine, as the commands of one document meet them. */
export class LocalValues {
  readonly #values: LocalValue[];
  #today = { minute: 0, values: [] as LocalValue[] };

  constructor({ path, settings, steps }: Document) {
    const env = inheritedEnvironment();
    const programs = [
      ...new Set(steps.map(({ adapter }) => adapter?.command[0])),
    ]
      .flatMap((name) => name && findProgram(name, env) || []);
    // Python's library, say, is in /opt/py/lib if its program is in /opt/py/bin.
    const bins = [
      ...(env.PATH ?? "").split(":").filter((bin) => bin.startsWith("/")),
      ...programs.map((program) => dirname(realPathOf(program))),
    ];
    const names = programs.map((program) =>
      escapeRegExp(basename(program).replace(/[\d.]+$/, ""))
    );
    const variables = Object.entries(env)
      .filter(([name]) => !Object.hasOwn(settings.env, name))
      .flatMap(([name, value]) =>
        value.split("\n").map((line) => line.trim())
          .filter(({ length }) => length >= SHORTEST_VALUE)
          .map((line): LocalValue => [
            `the value of the inherited variable ${name}`,
            RegExp(escapeRegExp(line)),
          ])
      );
    this.#values = [
      [
        "a temporary folder, which changes with each run (add path to varies, or write ... in its place)",
        SCRATCH_FOLDER,
      ],
      ["the address that keeps a copy from pushing", RegExp(NO_PUSH)],
      [
        "the project's path",
        folderPattern([projectOf(dirname(resolve(path)))]),
      ],
      ["the home folder's path", folderPattern(env.HOME ? [env.HOME] : [])],
      ["an interpreter's path", folderPattern(bins.map(dirname))],
      [
        "an interpreter's path",
        RegExp(
          `/usr(?:/local)?/(?:bin|lib\\d*)/(?:${
            names.join("|") || "(?!)"
          })(?![a-z])`,
        ),
      ],
      [
        "this host's name",
        wordPattern(...[hostname()].filter((name) => name !== "localhost")),
      ],
      ...variables,
    ];
  }

  /** What the fix would add, unless the example spells that out already. */
  addedBy({ changes, seen, rules }: Fix): string | undefined {
    const added = textsOf(changes, "added").join("\n");
    const written = [seen.command, ...seen.expected].join("\n");
    const minute = Math.floor(Date.now() / MINUTE_MS);
    if (minute !== this.#today.minute) {
      this.#today = { minute, values: spellingsOf(new Date()) };
    }
    const values = rules.varies?.includes("date")
      ? this.#values
      : [...this.#values, ...this.#today.values];
    return values.find(([, pattern]) =>
      pattern.test(added) && !pattern.test(written)
    )?.[0];
  }
}
