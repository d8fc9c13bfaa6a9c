import { type Flag, FLAGS, OWN_FLAGS } from "./arguments.ts";

function entry([name, [about, value, letter]]: [string, Flag]): string {
  const usage = `  ${letter ? `-${letter}, ` : ""}--${name} ${value ?? ""}`;
  const indent = `\n${" ".repeat(24)}`;
  const text = about.replace(/(.{1,55})(?: |$)/g, `${indent}$1`);
  return usage.length < 24 ? usage.padEnd(24) + text.trimStart() : usage + text;
}

const entries = (areOwn: boolean) =>
  [...FLAGS].filter(([name]) => name in OWN_FLAGS === areOwn).map(entry).join(
    "\n",
  );

export const HELP = `Usage: rehearse [OPTIONS] [PATH...]

Runs the examples in Markdown, reStructuredText, AsciiDoc and Python docstrings,
and checks that they still print what the page says. A PATH is a file, a folder
or a glob; the default is README.md. Without --sandbox, commands run with your
privileges.

Examples:
  rehearse                        check README.md
  rehearse --adopt                set a repository up, with no page edited
  rehearse --list docs            see what would run, and run nothing
  rehearse --workdir copy docs    check a folder, each page in a scratch copy
  rehearse --fix README.md        rewrite output that has drifted

Flags:
${entries(true)}

Options, which rehearse.yaml also takes. The first of a choice is the default,
and a flag for a list may be repeated:
${entries(false)}

Exit status: 0 all passed or was fixed; 1 a command failed; 2 bad usage, config
or file, a missing interpreter, or nothing to check; 130 or 143 after a signal.`;
