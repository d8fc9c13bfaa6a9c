/** HTML's `<pre>`, read as a browser shows it. */
import { type CodeBlock, plainBlock } from "../../core/model/blocks.ts";
import { dedent, type Source, type Splice } from "../../core/model/source.ts";
import { loaded } from "./optional.ts";
import type { Fence } from "./tokens.ts";

/** Whole lines of HTML, cut around the lines of one element's text. */
interface Html {
  /** The place of its first line, from 0. */
  readonly offset: number;
  /** Up to the text: the opening tags, and a line's end straight after them. */
  readonly head: string;
  readonly body: readonly string[];
  readonly tail: string;
}

export interface PreBlock extends CodeBlock {
  /** Absent unless the element has its lines to itself, and each is a line of its text. */
  readonly html?: Html;
  /** Those that it stands in. */
  readonly fences?: readonly Fence[];
}

const OPENING = /<pre(\s(?:"[^"]*"|'[^']*'|[^<>"'])*)?>/gi;
const CLOSING = /<\/pre\s*>/gi;
const INNER_OPENING = /^(?:<(?:code|samp|tt)\b[^<>]*>)*\n?/i;
const INNER_CLOSING = /(?:<\/(?:code|samp|tt)>){1,3}$/i;
const TAG = /<!--[^<>]*-->|<\/?[a-z][^<>]*>/i;
const TAG_OR_LINE_END = new RegExp(`(${TAG.source}|\n)`, "i");
const NOT_ALONE =
  "a <pre> can be rewritten only if it has its lines to itself, with no <br>";

function lineEndsIn(text: string): number {
  return text.split("\n").length - 1;
}

/** The lines that a reader sees, and the place where each starts. */
function visibleLines(html: string, place: number) {
  const [lines, places] = [[""], [place]];
  for (const [at, part] of html.split(TAG_OR_LINE_END).entries()) {
    place += lineEndsIn(part);
    const isText = at % 2 === 0;
    if (!isText && !/^(\n|<br\b)/i.test(part)) continue;
    const text = isText ? loaded.decodeHTML!(part) : "\n";
    const [first, ...rest] = text.replaceAll("\u00a0", " ").split("\n");
    lines[lines.length - 1] += first;
    for (const line of rest) places[lines.push(line) - 1] = place;
  }
  const end = lines.at(-1)?.trim() ? undefined : -1;
  return { rawLines: lines.slice(0, end), places: places.slice(0, end) };
}

/** Finds the closed `<pre>` elements in lines that begin at `offset` in their document. */
export function preBlocks(
  content: string,
  offset: number,
  fences: readonly Fence[],
  isInProse = false,
): PreBlock[] {
  const blocks: PreBlock[] = [];
  const openings = [...content.matchAll(OPENING)];
  let [passed, place] = [0, offset];
  for (const { 0: tag, 1: attributes = "", index } of openings) {
    if (index < passed) continue;
    const start = CLOSING.lastIndex = index + tag.length;
    const end = CLOSING.exec(content)?.index;
    if (end === undefined) break;
    const open = place + lineEndsIn(content.slice(passed, index));
    [passed, place] = [end, open + lineEndsIn(content.slice(index, end))];

    const from = start +
      INNER_OPENING.exec(content.slice(start, end))![0].length;
    const text = content.slice(from, end).replace(INNER_CLOSING, "");
    const first = open + lineEndsIn(content.slice(index, from));
    const { rawLines, places } = visibleLines(text, first);
    const isWritable = !isInProse && openings.length === 1 &&
      places.every((place, at) => place === first + at) &&
      lineEndsIn(text) <= places.length;
    const body = text.split("\n").slice(0, places.length);
    const to = from + body.join("\n").length;
    const [head, tail] = [content.slice(0, from), content.slice(to)];
    blocks.push({
      ...plainBlock(open + 1, rawLines, places),
      fences,
      info: attributes.trim().replace(/\s*\n\s*/g, " "),
      // A browser shows indentation, so in output it counts.
      lines: /^\s+(\$|>>>) /.test(rawLines[0]) ? dedent(rawLines) : rawLines,
      optIn: "an HTML <pre> runs only if a rule or a directive selects it",
      html: isWritable ? { offset, head, body, tail } : undefined,
    });
  }
  return blocks;
}

/** The tags before a line's text and those after it, unless others stand within it. */
function tagsAround(line: string): [string, string] | undefined {
  const parts = line.split(TAG_OR_LINE_END);
  const texts = parts.flatMap((part, at) => at % 2 === 0 && part ? at : []);
  if (texts.length > 1) return undefined;
  const [at = parts.length >> 1] = texts;
  return [
    parts.slice(0, at).join(""),
    parts.slice(at + texts.length).join(""),
  ];
}

/** New lines for old ones, inside the old ones' tags. */
function rewritten(
  old: readonly string[],
  texts: readonly string[],
): string[] | undefined {
  const lines = texts.map((text) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(
      ">",
      "&gt;",
    )
  );
  for (const [at, line] of old.entries()) {
    const tags = tagsAround(line);
    if (!tags) return undefined;
    if (at < lines.length) lines[at] = tags.join(lines[at]);
    else if (lines.length > 0) lines[lines.length - 1] += tags.join("");
    else if (tags.join("") !== "") return undefined;
  }
  return lines;
}

export function writePre(
  { html, lines: shown, rawLines }: PreBlock,
  changes: readonly Splice[],
  source: Source,
): Splice[] | { refusal: string } {
  if (!html) return { refusal: NOT_ALONE };
  const { offset, head, tail } = html;
  const margin = rawLines[0]?.slice(0, rawLines[0].length - shown[0].length);
  let body = html.body;
  for (const { from, to, lines } of changes.toReversed()) {
    const texts = lines.map((line) => line && (margin ?? "") + line);
    const added = rewritten(body.slice(from, to), texts);
    if (!added) {
      return { refusal: "its HTML tags would be lost: mend that line by hand" };
    }
    body = [...body.slice(0, from), ...added, ...body.slice(to)];
  }
  // Closing tags that have a line to themselves keep it.
  const endsLine = html.body.length === 0 || tail[0] === "\n";
  const closing = html.body.length > 0 ? tail.replace(/^\n/, "") : tail;
  const [before, after] = [html.body, body].map((lines) =>
    (head + lines.concat(endsLine ? "" : []).join("\n") + closing).split("\n")
  );
  // What a list or a quotation puts before each line.
  const prefix = source.lines[offset].slice(0, -before[0].length);
  const indent = prefix.replace(/[^\s>]/g, " ");
  let from = 0;
  while (from < before.length && before[from] === after[from]) from++;
  let kept = 0;
  while (
    from + kept < Math.min(before.length, after.length) &&
    before.at(-1 - kept) === after.at(-1 - kept)
  ) kept++;
  return [{
    from: offset + from,
    to: offset + before.length - kept,
    lines: after.slice(from, after.length - kept).map((line, at) =>
      from + at === 0 ? prefix + line : line ? indent + line : indent.trimEnd()
    ),
  }];
}
