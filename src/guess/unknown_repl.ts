/** Recognises the session of a REPL that has no adapter, and words the config that would run it. */
import { basename } from "node:path";
import { effectsReader, mayWrite } from "../../shells/posix/effects.ts";
import { escapeRegExp } from "../core/match/kinds.ts";
import { risksIn } from "./risks.ts";

const COMMENT = /^\s*(#|--|\/\/|;|$)/;
/** How a quotation or a comment reads. Up to three words in lower case may be a command. */
const PROSE = [
  /^["“*_]*\p{L}[\p{Ll}'’]*[,:]?( [\p{L}\d"“(][\p{L}\d'’"”*_,:)-]*[.!?]?){3,}$/u,
  /^\p{Lu}[\p{Ll}'’]*(,?( [\p{L}'’]+,?)+[.:!?]?|[.,:!?])$/u,
];
/** What npm prints before a script's output, and the marked line of an error's excerpt. */
const NO_INPUT = /^\S+@\d\S* \S|^\d+ \|/;
const DIFF_HUNK = /^\d+(,\d+)?[acd]\d/;
const PHRASE_END = /;;\s*$/;
const PLAIN_TAG = /^(|te?xt|plain(text)?|none)$/;
const PROGRAM_WITH_OPTION = /^[a-z./][\w./-]*( \S+)? (--?[a-z]|\| )/;
/** As in `kv>`, `scheme@(guile-user)>`, `(gdb)`, `?-` and `%`, each with a command after it. */
const NAMED_PROMPT =
  /^([a-z\d][\w .:@()[\]-]{0,40}(?<![ -])>|\(\w+\)|\?-|%) \S/i;

function isProse(text: string): boolean {
  return PROSE.some((pattern) => pattern.test(text.trim()));
}

/** Whether the text is a command line, and no comment such as "ignore the logs". */
function isCommandLine(text: string): boolean {
  const onlyReads = () => !mayWrite(effectsReader("bash")(text));
  return /^[a-z./]/.test(text) && !isProse(text) &&
    (PROGRAM_WITH_OPTION.test(text) || risksIn(text, true).length > 0 ||
      (/^[a-z]+( |$)/.test(text) && onlyReads()));
}

function isReply(line = ""): boolean {
  return line.trim() !== "" && !/^[>#]( |$)/.test(line);
}

/** It opens with a `>`, or has two below a banner, and one of them has a reply. */
function hasArrowPrompts(lines: readonly string[]): boolean {
  const isInput = (line = "") =>
    /^> \S/.test(line) && !isProse(line.slice(2)) &&
    !NO_INPUT.test(line.slice(2));
  const opens = isInput(lines.find((line) => !COMMENT.test(line)));
  // Some REPLs leave a blank line above each reply.
  const shown = opens ? lines.filter((line) => line.trim() !== "") : lines;
  const answered = shown.filter((line, at) =>
    isInput(line) && isReply(shown[at + 1])
  );
  return answered.length > (opens ? 0 : 1) &&
    !lines.some((line) => DIFF_HUNK.test(line));
}

/** `#` opens a comment in most languages, so it counts only before a phrase that ends in `;;`, or as root's prompt in plain text. */
function hasHashPrompts(lines: readonly string[], tag: string): boolean {
  let isInPhrase = false;
  for (const [at, line] of lines.entries()) {
    // Indented lines carry a phrase on.
    isInPhrase = /^# \S/.test(line) || (isInPhrase && /^ +\S/.test(line));
    const isAnswered = /^\S/.test(lines[at + 1] ?? "") &&
      isReply(lines[at + 1]);
    if (isInPhrase && PHRASE_END.test(line) && isAnswered) return true;
  }
  const start = lines.findIndex((line) => line.trim() !== "");
  const end = lines.findIndex((line) => isReply(line));
  return PLAIN_TAG.test(tag) && end > start &&
    [lines[start], lines[end - 1]].every((line) =>
      line.startsWith("# ") && isCommandLine(line.slice(2))
    );
}

/** The prompt, if the block is a session whose prompt is a bare `>` or `#`. */
function barePromptIn(
  lines: readonly string[],
  tag: string,
): string | undefined {
  if (hasArrowPrompts(lines)) return ">";
  return hasHashPrompts(lines, tag) ? "#" : undefined;
}

/** The prompt of the session that these lines show, if they show one. */
export function promptIn(lines: readonly string[]): string | undefined {
  const belowBanner = lines.slice(
    lines.findIndex((line) => /^[>#] /.test(line)),
  );
  return lines.map((line) => NAMED_PROMPT.exec(line)?.[1]).find(Boolean) ??
    barePromptIn(belowBanner, "");
}

/** The prompt, if it is a bare one, or if the block opens with one word and a `>`, as in `db> get a`, and shows a reply. */
export function openingPromptIn(lines: readonly string[], tag: string) {
  const [first = "", ...rest] = lines.filter((line) => line.trim() !== "");
  const prompt = NAMED_PROMPT.exec(first)?.[1] ?? "";
  const hasReply = rest.some((line) => !line.startsWith(prompt));
  const named = /^\S+>$/.test(prompt) && hasReply ? prompt : undefined;
  return barePromptIn(lines, tag) ?? named;
}

/** A regular expression for this very text, in YAML's quotes. */
export function patternFor(text: string, before = "", after = ""): string {
  return `'${before}${escapeRegExp(text).replaceAll("'", "''")}${after}'`;
}

/** `tag` is that of the session's block. `program` is given if a shell command opens it. */
export function adapterAdvice(
  prompt: string,
  { tag, program }: { tag?: string; program?: string },
): string {
  // A prompt with no word in it, such as `>`, opens much else besides.
  const isBare = !/\w/.test(prompt);
  const word = program ? basename(program) : isBare ? tag : undefined;
  const name = word && /^[a-z][\w.-]*$/i.test(word) ? word : "repl";
  const fields = [
    `command: [${program ? JSON.stringify(program) : "PROGRAM"}]`,
    `prompt: ${patternFor(prompt)}`,
    isBare && word && `languages: [${JSON.stringify(word)}]`,
    program && `started-by: ${patternFor(program, "^", "( |$)")}`,
  ];
  return `this in rehearse.yaml runs it: adapters: { ${name}: { ${
    fields.filter(Boolean).join(", ")
  } } }`;
}
