/** What only the Markdown of Python projects needs: Sphinx's directives, and other tools' marks. */
export { withMarks } from "../marks.ts";
export { writeBlock } from "../rst/blocks.ts";
export { RstScanner } from "../rst/scanner.ts";
export { arrangeTests } from "../sphinx/groups.ts";
