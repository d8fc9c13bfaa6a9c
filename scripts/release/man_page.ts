/** The man page, from the table of flags and the texts of --help. */
import {
  ABOUT,
  EXIT_STATUS,
  flagGroups,
  NOTATION,
  USAGE,
} from "../../src/cli/help.ts";
import { VERSION } from "../../src/core/model/version.ts";

/** Keeps text from being read as roff's requests and escapes. */
function escaped(text: string): string {
  return text.replace(/[\\-]/g, (mark) => mark === "-" ? "\\-" : "\\e")
    .replace(/^[.']/gm, "\\&$&");
}

export function manPage(): string {
  const options = flagGroups().flatMap(([title, flags]) => [
    `.SS ${title}`,
    ...flags.flatMap(([name, [about, value, letter]]) => [
      ".TP",
      `\\fB${escaped(`${letter ? `-${letter}, ` : ""}--${name}`)}\\fR${
        value ? ` \\fI${escaped(value)}\\fR` : ""
      }`,
      `${escaped(about)}.`,
    ]),
  ]);
  return [
    `.TH REHEARSE 1 "" "rehearse ${VERSION}"`,
    ...[
      ".SH NAME",
      "rehearse \\- check that the examples in docs still print what the page says",
    ],
    ...[".SH SYNOPSIS", escaped(USAGE)],
    ...[
      ".SH DESCRIPTION",
      escaped(ABOUT),
      ".PP",
      ".nf",
      escaped(NOTATION),
      ".fi",
    ],
    ...[".SH OPTIONS", ...options],
    ...[".SH EXIT STATUS", escaped(EXIT_STATUS.replace(/^.*?: /, ""))],
    ".SH FILES",
    ...[
      ".TP",
      ".I rehearse.yaml",
      "The config. The nearest one in or above the current folder is read.",
    ],
    ".TP",
    ".I ~/.local/share/doc/rehearse",
    "The manual, which begins with README.md, and the config's JSON Schema.",
    "If rehearse was installed under another prefix, they are in its share folder.",
    "",
  ].join("\n");
}
