/** Recognises a block that only installs software. The examples below it assume that this was done, so they lose nothing if it does not run. */
import { callsOf } from "../../shells/posix/effects.ts";
import { risksIn } from "./risks.ts";

/** "Installation", "2. Installing on macOS" or "Building from source", but not "Install and run" or "install-tool". */
const INSTALL_HEADING =
  /^[^\p{L}]*(?:(?:how to|quick|manual|local|global) )?(?:install(?:ation|ing)?|build(?:ing)? from source)(?![\p{L}-])(?!.*\b(?:us(?:e|age)|run(?:ning)?|examples?|first|tutorial|(?:quick ?)?start(?:ed)?)\b)/iu;

/** Command lines that fetch, unpack or build what another line installs. */
const PREPARES_INSTALL =
  /^(?:sudo )?(?:cd|curl|wget|tar|unzip|(?:ba|z)?sh(?= -|$)|git clone|\.\/configure|make(?= -|$)|\S+ (?:-m )?venv|virtualenv|(?:source|\.) \S*activate|conda activate|brew tap)(?: |$)/;

/** `--list` marks these as installers, but they also run what they install. */
const ALSO_RUNS = /^(npx|uvx)$/;

/** A shell's prompt, or the `!` and `%` that start a shell command in a notebook. */
const PROMPT = /^\s*(?:[$%>] |[!%](?=\w))/;

function installs(script: string): boolean {
  return risksIn(script, true).some(({ kind, name }) =>
    kind === "installs" && !ALSO_RUNS.test(name)
  );
}

/** `lines` are the block's, with or without prompts, and `headings` are those that it stands under. */
export function onlyInstalls(
  lines: readonly string[],
  headings: readonly { readonly text: string }[],
): boolean {
  // Each heading is read with those below it, so "Usage" under "Installing shop" does not install.
  const titles = headings.map(({ text }) => text);
  if (
    titles.some((_, at) => INSTALL_HEADING.test(titles.slice(at).join(" ")))
  ) return true;
  const prompted = lines.filter((line) => PROMPT.test(line));
  const script = (prompted.length > 0 ? prompted : lines)
    .map((line) => line.replace(PROMPT, "")).join("\n");
  return installs(script) &&
    callsOf(script).map(({ words }) => words.join(" "))
      .every((line) => PREPARES_INSTALL.test(line) || installs(line));
}
