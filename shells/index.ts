/** Each language's tags and prompts. The rest of it loads when a page needs it. */
import { basename } from "node:path";
import type { Language } from "../src/core/adapter/adapter.ts";
import { type Prompt, promptPattern } from "../src/core/adapter/notation.ts";
import type { Driver } from "../src/core/session/driver.ts";
import { bash } from "./bash.ts";
import { psqlPrompts, SQL_TAG } from "./psql/prompts.ts";

export const DEFAULT_SHELL = "bash";

/** Tags of shell transcripts, in which a banner may stand above the first prompt. */
export const CONSOLE_TAG =
  /^(console|(shell|sh|bash|zsh)-?(session|console)|terminal|term|con)$/;
/** Tags of shell code. The `shell` option chooses among the shells, so their rows have none. */
export const SHELL_TAG =
  /^((ba|z|k|da|c|tc|fi)?sh|shell|shellscript|shell-script)$/;
const NODE_TAG = /^([cm]?js|javascript|node(js|-repl)?)$/;
const RUBY_TAG = /^(ruby|rb|irb)$/;

const USER_AT_HOST = "[\\w.-]+@[\\w.-]+";
export const SHELL_PROMPTS: readonly Prompt[] = [
  {
    pattern: promptPattern(
      `(?:\\([\\w.@/-]+\\) ?)*(?:${USER_AT_HOST}(?::[^$]*)?|\\[${USER_AT_HOST}[^\\]]*\\])?\\$`,
    ),
  },
  { pattern: promptPattern("❯") },
  {
    pattern: promptPattern("%"),
    opens: (tag) => SHELL_TAG.test(tag) || CONSOLE_TAG.test(tag),
  },
];

// irb redraws a command's first prompt to show what the line leaves open.
const IRB_PROMPT = [
  String.raw`irb(?:#\d+)?(?:\(.*?\))?(?::[-\d]+){0,2}[>*"'\`/\]]`,
  String.raw`\d\.\d\.\d\S* :\d+[ ?"']>`,
  `[>?"']>`,
].join("|");

/** In the order in which their prompts are tried. */
export const LANGUAGES: readonly Language[] = [{
  name: "bash",
  isShell: true,
  prompts: [],
  load: () => Promise.resolve(bash),
}, {
  name: "zsh",
  isShell: true,
  prompts: [],
  languages: ["zsh"],
  load: async () => (await import("./zsh.ts")).zsh,
}, {
  name: "sh",
  isShell: true,
  prompts: [],
  load: async () => (await import("./sh.ts")).sh,
}, {
  name: "python",
  prompts: [{ pattern: promptPattern(">>>") }],
  tags: /^(py|python3?)$/,
  transcriptTags: /^(pycon|py(thon)?-?(repl|console)|doctest)$/,
  load: async () => (await import("./python.ts")).python,
}, {
  name: "psql",
  prompts: psqlPrompts,
  isServed: ({ postgres }) => postgres === "private",
  tags: SQL_TAG,
  transcriptTags: SQL_TAG,
  load: async () => (await import("./psql.ts")).psql,
}, {
  name: "sqlite3",
  isOptIn: true,
  prompts: [{ pattern: promptPattern("sqlite>") }],
  tags: /^(sql|sqlite3?)$/,
  load: async () => (await import("./sqlite3.ts")).sqlite3,
}, {
  name: "node",
  isOptIn: true,
  // In other fences, "> " opens much else besides.
  prompts: [{
    pattern: promptPattern(">"),
    opens: (tag) => NODE_TAG.test(tag),
  }],
  tags: RegExp(`${NODE_TAG.source}|^([cm]?ts|typescript)$`),
  load: async () => (await import("./node.ts")).node,
}, {
  name: "irb",
  isOptIn: true,
  prompts: [{ pattern: promptPattern(IRB_PROMPT) }, {
    pattern: promptPattern(`${IRB_PROMPT}|>`),
    opens: (tag) => RUBY_TAG.test(tag),
  }],
  tags: RUBY_TAG,
  load: async () => (await import("./irb.ts")).irb,
}, {
  name: "ipython",
  isOptIn: true,
  prompts: [{ pattern: promptPattern(String.raw`In \[[\d ]*\]:`) }],
  tags: /^ipython3?$/,
  load: async () => (await import("./ipython.ts")).ipython,
}];

/** The driver of any other REPL, whose adapter has a prompt and no sentinel. */
export async function loadReplDriver(): Promise<Driver> {
  return (await import("../src/features/terminal/repl.ts")).replDriver;
}

/** How a `run` block is started: by an adapter's program, or by a command. That gets the file's path as its last argument. */
const SCRIPT_RUNNERS = [
  { tags: /^(bash|shell)$/, extension: ".sh", adapter: "bash" },
  { tags: /^zsh$/, extension: ".sh", adapter: "zsh" },
  { tags: /^sh$/, extension: ".sh", adapter: "sh" },
  { tags: /^(py|python3?)$/, extension: ".py", adapter: "python" },
  { tags: /^(node|js|javascript)$/, extension: ".js", command: ["node"] },
  { tags: /^mjs$/, extension: ".mjs", command: ["node"] },
  { tags: /^(ruby|rb)$/, extension: ".rb", command: ["ruby"] },
  {
    tags: /^(deno|ts|typescript)$/,
    extension: ".ts",
    command: ["deno", "run", "--allow-all"],
  },
  { tags: /^perl$/, extension: ".pl", command: ["perl"] },
  { tags: /^php$/, extension: ".php", command: ["php"] },
  { tags: /^lua$/, extension: ".lua", command: ["lua"] },
  { tags: /^go$/, extension: ".go", command: ["go", "run"] },
  { tags: /^r$/, extension: ".R", command: ["Rscript"] },
];

export function scriptRunnerFor(tag: string) {
  return SCRIPT_RUNNERS.find(({ tags }) => tags.test(tag));
}

/** Whether the tag promises a transcript, so that a banner may stand above its first prompt. */
export function isTranscriptTag(tag: string): boolean {
  return CONSOLE_TAG.test(tag) ||
    LANGUAGES.some(({ transcriptTags }) => transcriptTags?.test(tag));
}

/** The built-in that runs a notebook's cell. Only IPython knows lines such as `%time` and `!ls`. */
export function adapterForCell(tag: string, lines: readonly string[]) {
  if (!/^(i?python3?|jupyter.*|)$/.test(tag)) return undefined;
  return lines.some((line) => /^[%!]/.test(line)) ? "ipython" : "python";
}

/** The built-in that can drive this shell program: the one it is named after, or else sh. */
export function adapterForShell(program: string): string | undefined {
  if (!/\/|^(da|a|k|mk|ya|po)sh$|^(ba|z)sh-?\d/.test(program)) return undefined;
  const isNamesake = ({ name, isShell }: Language) =>
    isShell && basename(program).startsWith(name);
  return LANGUAGES.find(isNamesake)?.name ?? "sh";
}
