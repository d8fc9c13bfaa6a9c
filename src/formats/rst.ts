import type { Format } from "../core/model/blocks.ts";
import { withMarks } from "./marks.ts";
import { type RstBlock, writeBlock } from "./rst/blocks.ts";
import { RstScanner } from "./rst/scanner.ts";
import { arrangeTests } from "./sphinx/groups.ts";

/** reStructuredText, with the directives of Sphinx's doctest extension. */
export const format: Format = {
  scan({ lines }) {
    const blocks = withMarks(new RstScanner(lines).scan(), lines);
    return [{ blocks: arrangeTests(blocks) }];
  },
  write: (block, changes) => writeBlock(block as RstBlock, changes),
};
