import type { Format } from "../core/model/blocks.ts";
import { AsciiDocScanner } from "./asciidoc/scanner.ts";
import { writeBlock } from "./asciidoc/verbatim.ts";

/** AsciiDoc, as Asciidoctor reads it. */
export const format: Format = {
  scan: ({ lines }) => [{ blocks: new AsciiDocScanner(lines).scan() }],
  write: writeBlock,
};
