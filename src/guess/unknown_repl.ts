/** Recognises the session of a REPL that has no adapter, and words the config that would run it. */
import { basename } from "node:path";
import { barePromptIn } from "./bare_prompts.ts";

/** As in `kv>`, `scheme@(guile-user)>`, `(gdb)`, `?-` and `%`, each with a command after it. */
const NAMED_PROMPT =
  /^([a-z\d][\w .:@()[\]-]{0,40}(?<![ -])>|\(\w+\)|\?-|%) \S/i;

/** The prompt of the session that these lines show, if they show one. */
export function promptIn(lines: readonly string[]): string | undefined {
  const belowBanner = lines.slice(
    lines.findIndex((line) => /^[>#] /.test(line)),
  );
  return lines.map((line) => NAMED_PROMPT.exec(line)?.[1]).find(Boolean) ??
    barePromptIn(belowBanner, "");
}

/** The prompt, if a block opens with one word and a `>`, as in `db> get a`, and shows a reply. */
export function openingPromptIn(lines: readonly string[]): string | undefined {
  const [first = "", ...rest] = lines.filter((line) => line.trim() !== "");
  const prompt = NAMED_PROMPT.exec(first)?.[1] ?? "";
  const hasReply = rest.some((line) => !line.startsWith(prompt));
  return /^\S+>$/.test(prompt) && hasReply ? prompt : undefined;
}

/** A regular expression for this very text, in YAML's quotes. */
export function patternFor(text: string, before = "", after = ""): string {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return `'${before}${escaped.replaceAll("'", "''")}${after}'`;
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
