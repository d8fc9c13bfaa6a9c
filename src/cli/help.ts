import { aboutOption } from "../core/config/descriptions.ts";
import type { Flag } from "../core/config/flags.ts";
import { FLAGS } from "./arguments.ts";

/** The flags, by what a user wants to do. */
const GROUPS = {
  "Set a repository up": "adopt init list update-baseline baseline config",
  "Repair pages, and write them": "fix diff review force watch debug",
  "Choose what is checked":
    "files exclude formats read-as skip use prompt cont unread compat allow-empty",
  "Choose where and how commands run":
    "workdir cwd home sandbox isolate shell terminal setup env path file-base postgres timeout jobs fail-fast",
  "Choose how output is compared":
    "match varies ellipsis stderr exit-codes undocumented-output results doctest-flags",
  "Choose the report": "reporter annotate color quiet verbose",
  "Other": "version help",
};

const COMMON_FLAGS =
  "list adopt fix diff review watch workdir sandbox terminal timeout jobs quiet";

export const USAGE = "rehearse [OPTIONS] [PATH...]";

export const ABOUT =
  `Runs the examples in your docs, and checks that they still print what the page
says. A PATH is a file, a folder, a glob or FILE:LINE. The default is README.md.
Commands run in a scratch copy of the project, but with your privileges.`;

export const NOTATION = `On a page:
  $ make test               a command, with the output that it must print below
  ...                       any text in a line, or on its own any lines
  [1]                       as the last line of output, the exit status
  <!-- rehearse: skip -->   a directive for the next block, such as skip, setup,
                            terminal, timeout=60 or file=NAME`;

export const EXIT_STATUS =
  `Exit status: 0 all passed or was fixed; 1 a command failed; 2 bad usage, config
or file, a missing interpreter, or nothing to check; 130 or 143 after a signal.`;

function described(names: string): [string, Flag][] {
  return names.split(" ").map((name) => {
    const [about, ...rest] = FLAGS.get(name)!;
    return [name, [aboutOption(name) ?? about, ...rest]];
  });
}

/** Each title with its flags. */
export function flagGroups(): [title: string, flags: [string, Flag][]][] {
  return Object.entries(GROUPS).map(([title, all]) => [title, described(all)]);
}

function entry([name, [about, value, letter]]: [string, Flag]): string {
  const usage = `  ${letter ? `-${letter}, ` : ""}--${name} ${value ?? ""}`;
  const indent = `\n${" ".repeat(24)}`;
  const text = about.replace(/(.{1,55})(?: |$)/g, `${indent}$1`);
  return usage.length < 24 ? usage.padEnd(24) + text.trimStart() : usage + text;
}

const MANUAL =
  "The manual is in share/doc/rehearse, in the download or under ~/.local.";

const INTRODUCTION = [`Usage: ${USAGE}`, ABOUT, NOTATION];

export function shortHelp(): string {
  return [
    ...INTRODUCTION,
    `Common flags:\n${described(COMMON_FLAGS).map(entry).join("\n")}`,
    `--help lists every flag.\n${MANUAL}`,
  ].join("\n\n");
}

export function fullHelp(): string {
  return [
    ...INTRODUCTION,
    ...flagGroups().map(([title, flags]) =>
      `${title}:\n${flags.map(entry).join("\n")}`
    ),
    "A flag for a list may be repeated. Most flags are also options of rehearse.yaml,\nunder the same name.",
    EXIT_STATUS,
    MANUAL,
  ].join("\n\n");
}
