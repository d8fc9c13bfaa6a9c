// The block parser alone: the whole library takes a tenth of a short run to load.
// @ts-types="@types/markdown-it/lib/parser_block.mjs"
import ParserBlock, { type RuleBlock } from "markdown-it/lib/parser_block.mjs";

type Parse = Parameters<ParserBlock["parse"]>;
type StateBlock = Parameters<ParserBlock["tokenize"]>[0];
export type Token = Parse[3][number];

/** A block's opening and closing lines, counted from 0. */
export interface Fence {
  readonly marker: string;
  readonly open: number;
  readonly close: number | undefined;
}

/** Lists count twice: once for the list, and once for its item. */
export const NESTING_LIMIT = 100;

export const FENCE_LINE = /^[\s>]*(```|~~~)/m;

/** Text that is not Markdown: the type of its token, what opens it, and what closes it. */
const VERBATIM = [
  ["comment", /^<!--|^<[^`]*<!--(?!.*-->)/, /-->(?![^`]*<!--)/],
  ["comment", /^\{\s*\/\*/, /\*\/\s*\}/],
  ["pre", /^(<\w[^<>]*>\s*)*<pre(\s|>|$)/i, /<\/pre\s*>(?!.*<pre[\s>])/i],
  [
    "html",
    /^<(script|style|textarea)(\s|>|$)/i,
    /<\/(script|style|textarea)>/i,
  ],
] as const;

/** Also tabs, footnotes and definitions. */
const ADMONITION =
  /^(!!!|\?\?\?\+?) *[\w"]|^===[+!]{0,2} +["']|^\[\^[^\]]+\]:|^: {3}\S/;
const OPENING_TAG = /^<[A-Za-z][^]*>\s*$/;
const COLON_FENCE =
  /^(:{3,})\s*(\{(?:code|code-block|code-cell|code-tab|sourcecode|doctest|test(?:setup|cleanup|code|output)|eval-rst)\}.*)/;

/** The line without its containers' prefixes; empty if it is indented code. */
function textOf(state: StateBlock, line: number): string {
  if (state.sCount[line] - state.blkIndent >= 4) return "";
  return rawLine(state, line).slice(state.tShift[line]);
}

function rawLine(state: StateBlock, line: number): string {
  return state.src.slice(state.bMarks[line], state.eMarks[line]);
}

const verbatim: RuleBlock = (state, start, end, silent) => {
  const text = textOf(state, start);
  const kind = /^[<{]/.test(text) &&
    VERBATIM.find(([, open]) => open.test(text));
  if (!kind || silent) return Boolean(kind);
  const [type, , close] = kind;
  let last = start;
  while (last < end && !close.test(rawLine(state, last))) last++;
  if (last === end && type !== "comment") last = start;
  state.line = Math.min(last + 1, end);
  const token = state.push(last === end ? "unclosed_comment" : type, "", 0);
  token.map = [start, state.line];
  token.content = state.getLines(start, state.line, state.sCount[start], false);
  return true;
};

/** MkDocs admonitions and tabs, and JSX or HTML tags, indent Markdown that CommonMark would take for code. */
const indentedContainer: RuleBlock = (state, start, end, silent) => {
  const text = textOf(state, start);
  const isAdmonition = ADMONITION.test(text);
  if (!isAdmonition && !OPENING_TAG.test(text)) return false;
  let indent = isAdmonition ? state.sCount[start] + 4 : Infinity;
  let hidesFence = false;
  let next = start + 1;
  for (; next < end; next++) {
    if (state.isEmpty(next)) continue;
    if (state.sCount[next] <= state.sCount[start]) break;
    indent = Math.min(indent, state.sCount[next]);
    hidesFence ||= state.sCount[next] - state.blkIndent >= 4 &&
      FENCE_LINE.test(rawLine(state, next));
  }
  if (!isAdmonition && !hidesFence) return false;
  if (silent) return true;
  const outer = state.blkIndent;
  state.blkIndent = indent;
  state.push("container_open", "", 1).map = [start, next];
  state.md.block.tokenize(state, start + 1, next);
  state.push("container_close", "", -1);
  state.blkIndent = outer;
  state.line = next;
  return true;
};

/** MyST's `:::{code-block}`. Other colon fences hold Markdown, which is read as it stands. */
const colonFence: RuleBlock = (state, start, end, silent) => {
  const match = COLON_FENCE.exec(textOf(state, start));
  if (match === null || silent) return match !== null;
  const closer = new RegExp(`^${match[1]}+\\s*$`);
  let last = start + 1;
  while (last < end && !closer.test(textOf(state, last))) last++;
  state.line = Math.min(last + 1, end);
  const token = state.push("fence", "code", 0);
  [, token.markup, token.info] = match;
  token.map = [start, state.line];
  token.content = state.getLines(start + 1, last, state.sCount[start], true);
  return true;
};

const parser = new ParserBlock();
/** All that the block rules read of the library. Past maxNesting they drop text silently, so our limit comes first. */
const HOST = {
  block: parser,
  options: { maxNesting: NESTING_LIMIT + 5 },
} as unknown as Parse[1];
// An HTML block would hide a fence that follows `<details>` with no blank line.
parser.ruler.disable(["html_block", "reference", "table"]);
for (const rule of [verbatim, indentedContainer, colonFence]) {
  const alt = ["paragraph", "blockquote"];
  parser.ruler.before("heading", rule.name, rule, { alt });
}

/** The block structure of Markdown, with the containers of MkDocs, MyST and MDX. */
export function blockTokens(lines: readonly string[]): Token[] {
  const tokens: Token[] = [];
  parser.parse(lines.concat("").join("\n"), HOST, {}, tokens);
  return tokens;
}
