import { type Flag, FLAGS } from "./arguments.ts";

/** The flags, by what a user wants to do. Any other is listed last. */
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
};

function entry([name, [about, value, letter]]: [string, Flag]): string {
  const usage = `  ${letter ? `-${letter}, ` : ""}--${name} ${value ?? ""}`;
  const indent = `\n${" ".repeat(24)}`;
  const text = about.replace(/(.{1,55})(?: |$)/g, `${indent}$1`);
  return usage.length < 24 ? usage.padEnd(24) + text.trimStart() : usage + text;
}

const groups = Object.entries(GROUPS);
const titleOf = ([name]: [string, Flag]) =>
  groups.find(([, names]) => names.split(" ").includes(name))?.[0] ?? "Other";
const byTitle = Map.groupBy(FLAGS, titleOf);
const sections = [...Object.keys(GROUPS), "Other"].map((title) =>
  `${title}:\n${byTitle.get(title)?.map(entry).join("\n")}`
);

export const HELP = `Usage: rehearse [OPTIONS] [PATH...]

Runs the examples in Markdown, reStructuredText, AsciiDoc, docstrings and JSDoc,
and checks that they still print what the page says. A PATH is a file, a folder
or a glob; the default is README.md. PATH:LINE takes only the example or the
section at that line. Without --sandbox, commands run with your privileges.

Examples:
  rehearse                        check README.md
  rehearse --adopt                set a repository up, with no page edited
  rehearse --list docs            see what would run, and run nothing
  rehearse --workdir copy docs    check a folder, each page in a scratch copy
  rehearse --fix README.md        rewrite output that has drifted
  rehearse --review README.md:40  ask before each fix in the section at line 40

${sections.join("\n\n")}

Where a flag has choices, the first is the default. A flag for a list may be
repeated. Most flags are also options of rehearse.yaml, under the same name.

Exit status: 0 all passed or was fixed; 1 a command failed; 2 bad usage, config
or file, a missing interpreter, or nothing to check; 130 or 143 after a signal.`;
