import { REPEATABLE } from "../../../shells/variables.ts";

export type Environment = Readonly<Record<string, string>>;

/** What makes a laptop and CI print the same. */
const NEUTRAL = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_PAGER: "cat",
  MANPAGER: "cat",
  TZ: "UTC",
  LANG: "C.UTF-8",
  // Before macOS 15 there is no C.UTF-8.
  ...Deno.build.os === "darwin" && { LC_CTYPE: "UTF-8" },
  ...REPEATABLE,
};

/** On pipes other editors fail by themselves, but vim waits for ever. A vim that is given a script has ended before this runs. */
export const NO_EDITOR = {
  VIMINIT: "autocmd VimEnter * silent! 126cquit | cquit",
};

/** Variables that would overrule those. */
const PERSONAL =
  /^(LC_.*|LANGUAGE|COLUMNS|LINES|FORCE_COLOR|CLICOLOR(_FORCE)?|COLORTERM)$/;

/** What `git rev-parse --local-env-vars` lists. From a hook, these would aim a page's git at the user's repository. */
const GIT_REPOSITORY =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|CONFIG(_PARAMETERS|_COUNT)?|DIR|GRAFT_FILE|(IMPLICIT_)?WORK_TREE|INDEX_FILE|(INTERNAL_SUPER_)?PREFIX|NO_REPLACE_OBJECTS|OBJECT_DIRECTORY|REPLACE_REF_BASE|SHALLOW_FILE)$/;

const EDITOR = /^(VISUAL|FCEDIT|(\w+_)?EDITOR)$/;

/** With these, a page's `cd` could lead to a folder of the user's. */
const FOLDERS = /^(OLDPWD|CDPATH)$/;

/** What /bin/sh passes on. On macOS it is a protected program, and so loses the variables of the dynamic linker. */
const SHELL_NAME = /^(?!DYLD_)[A-Za-z_]\w*$/;

export function without(env: Environment, names: RegExp): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !names.test(name)),
  );
}

function ownEnvironment(): Environment {
  if (!Deno.version.deno.startsWith("1.")) return Deno.env.toObject();
  // Deno 1, which we run only on Linux, panics at a variable that is not UTF-8.
  const entries = new TextDecoder().decode(
    Deno.readFileSync("/proc/self/environ"),
  ).matchAll(/([^\0=]+)=([^\0]*)/g);
  return Object.fromEntries([...entries].map((entry) => entry.slice(1)));
}

/** Our own environment, less the user's editor and folders, and what ties git to one repository. */
export function inheritedEnvironment(): Environment {
  return [GIT_REPOSITORY, EDITOR, FOLDERS].reduce(without, ownEnvironment());
}

/** Makes a command that /bin/sh starts get the variables that it drops: `my.var`, bash's exported functions, and `DYLD_*`. */
export function withOddVariables(
  argv: readonly string[],
  env: Environment,
): readonly string[] {
  const odd = Object.entries(without(env, SHELL_NAME));
  if (odd.length === 0) return argv;
  return ["/usr/bin/env", "--", ...odd.map((pair) => pair.join("=")), ...argv];
}

/** The inherited environment, with a neutral terminal, time zone and locale. */
export function neutralEnvironment(): Environment {
  return { ...without(inheritedEnvironment(), PERSONAL), ...NEUTRAL };
}
