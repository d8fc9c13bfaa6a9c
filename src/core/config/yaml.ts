import { isMap, isNode, isSeq, LineCounter, parseDocument } from "yaml";
import { causeOf, RehearseError } from "../model/errors.ts";
import type { KeyPath } from "./schema.ts";

/** The offset of the deepest of these keys that the text has. */
function offsetOf(root: unknown, keys: KeyPath): number {
  let node = root;
  let offset = 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) =>
        String(item.key).toLowerCase() === String(key).toLowerCase()
      )
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const written = pair?.key ?? node;
    if (isNode(written)) offset = written.range?.[0] ?? offset;
  }
  return offset;
}

/** Parses YAML that stands in `path` below `linesAbove` lines. */
export function parseYaml(text: string, path: string, linesAbove = 0) {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    // Values stay as typed: `VERSION: 1.10` is not the number 1.1.
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    // Pretty errors quote the line, which may hold a password.
    prettyErrors: false,
    logLevel: "error",
  });
  const place = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${path}:${line + linesAbove}:${col}`;
  };
  const invalid = (offset: number, cause: string) =>
    new RehearseError(`${place(offset)}: invalid YAML: ${cause}`);
  const [fault] = document.errors;
  const noBreakSpace = text.search(/(?<=^|[:-])\u00a0/m);
  if (fault && noBreakSpace !== -1) {
    const cause = "a no-break space stands where a plain space should";
    throw invalid(noBreakSpace, cause);
  }
  if (fault) throw invalid(fault.pos[0], fault.message);
  try {
    return {
      value: document.toJS() as unknown ?? {},
      locate: (keys: KeyPath) => place(offsetOf(document.contents, keys)),
    };
  } catch (error) {
    throw invalid(0, causeOf(error));
  }
}
