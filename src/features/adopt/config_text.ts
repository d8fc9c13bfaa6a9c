/** A config whose values may have comments. */
import {
  Document,
  isCollection,
  type Node,
  visit,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { isMapping } from "../../core/config/schema.ts";
import { oneLine } from "../../report/text.ts";
import { inline, STYLE } from "./inline.ts";

/** A value, with what it is there for. */
export class Noted {
  constructor(readonly value: unknown, readonly note: string) {}
}

export type Config = Readonly<Record<string, unknown>>;

const HEAD = "# Written by rehearse --adopt. Edit it freely.\n";
const WIDTH = 100;

/** The value without its comments. */
export function plain(value: unknown): unknown {
  if (value instanceof Noted) return plain(value.value);
  if (Array.isArray(value)) return value.map(plain);
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, plain(each)]),
  );
}

function hasNotes(value: unknown): boolean {
  return value instanceof Noted ||
    (typeof value === "object" && Object.values(value ?? {}).some(hasNotes));
}

function hasLines(value: unknown): boolean {
  return typeof value === "object"
    ? Object.values(value ?? {}).some(hasLines)
    : String(value).includes("\n");
}

/** A comment stands after a short value, and otherwise above `start`. */
function nodeOf(document: Document, given: unknown, start?: Node): Node {
  const value = given instanceof Noted ? given.value : given;
  const isShort = !hasNotes(value) && !hasLines(value) &&
    inline(value).length <= WIDTH - 20;
  let node: Node;
  if (isShort || typeof value !== "object") {
    node = document.createNode(value, { aliasDuplicateObjects: false });
    if (isCollection(node)) node.flow = true;
  } else if (Array.isArray(value)) {
    const list = node = new YAMLSeq();
    list.items = value.map((each) => nodeOf(document, each));
  } else {
    const map = node = new YAMLMap();
    for (const [name, each] of Object.entries(value ?? {})) {
      const key = document.createNode(name);
      map.set(key, nodeOf(document, each, key));
    }
  }
  if (!(given instanceof Noted)) return node;
  const comment = ` ${oneLine(given.note)}`;
  if (isShort && inline(value).length + comment.length <= WIDTH) {
    node.comment = comment;
  } else (start ?? node).commentBefore = comment;
  return node;
}

export function configText(config: Config): string {
  const document = new Document();
  document.contents = nodeOf(document, config);
  // A pattern is easier to read in quotes.
  visit(document, {
    Scalar(_, node) {
      if (/^[^\n]*[\^$\\][^\n]*$/.test(String(node.value))) {
        node.type = "QUOTE_SINGLE";
      }
    },
  });
  return HEAD + document.toString(STYLE);
}
