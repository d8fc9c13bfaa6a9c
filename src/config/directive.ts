import type { Directive } from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import { editDistance, unknownName } from "../model/nearest.ts";
import { dedent } from "../model/source.ts";
import { DOCUMENT_SCHEMA, optionsAt } from "./option_table.ts";
import { validate } from "./schema.ts";
import { listOf } from "./settings.ts";

const VALUED = ["requires", "session", "file", "cmd", "ext", "reason"];
const NAMES = [
  "setup",
  "teardown",
  "run",
  ...VALUED,
  ...optionsAt("block").keys(),
];
const VERSION_TEST = /[<>=!^*|&;$]|[@\s,]v?\d[\d.x]*\+?([\s,]|$)/;
const WORD = /(?:[^\s"']+|"(?:\\.|[^"\\])*"|'[^']*')+|["']/gs;
const SCRIPT = /^\s*(setup|teardown)(?::(\S*))?(?=\s|$)(.*)$/is;

/** Splits at spaces outside quotes. Backslashes stay, for regular expressions, except before a quote. */
export function splitWords(text: string, place: string): string[] {
  return (text.match(WORD) ?? []).map((word) => {
    if (/^["']$/.test(word)) {
      throw new RehearseError(`${place}: a quote ${word} is never closed`);
    }
    return word.replace(
      /"((?:\\.|[^"\\])*)"|'([^']*)'/gs,
      (_, double?: string, single?: string) =>
        single ?? double?.replaceAll('\\"', '"') ?? "",
    );
  });
}

export function splitPair(
  word: string,
): [name: string, value: string | undefined] {
  const [name, ...value] = word.split("=");
  return [name.toLowerCase(), value.length > 0 ? value.join("=") : undefined];
}

export function scriptIn(body: string): Directive["script"] {
  const match = SCRIPT.exec(body);
  if (match === null) return undefined;
  const [first, ...rest] = match[3].split("\n");
  const lines = first.trim() ? [first.trimStart(), ...rest] : dedent(rest);
  return {
    kind: match[1].toLowerCase() === "setup" ? "setup" : "teardown",
    adapter: match[2] || undefined,
    text: lines.join("\n").trimEnd() || undefined,
  };
}

function rehearseDirective(body: string, place: string): Directive {
  const fault = (cause: string) => new RehearseError(`${place}: ${cause}`);
  const requires: string[] = [];
  const base = { place, requires };
  const script = scriptIn(body);
  if (script) return { ...base, script };
  const words = splitWords(body, place);
  if (words.length === 0) throw fault("the directive is empty");
  const fields: Record<string, string | boolean> = {};
  const options: Record<string, string> = {};
  const skip: string[] = [];
  for (const [name, value] of words.map(splitPair)) {
    const isTrue = value === undefined || value.toLowerCase() === "true";
    if ((name === "skip" || name === "run") && isTrue) {
      fields[name] = true;
    } else if (name in fields) {
      throw fault(`${name} is given twice`);
    } else if (fields.skip && value === undefined && !NAMES.includes(name)) {
      throw fault('to say why, write skip reason="..."');
    } else if (/^(setup|teardown)(:|$)/.test(name)) {
      throw fault(
        `${name} needs a comment of its own, with its script after a space`,
      );
    } else if (!NAMES.includes(name)) {
      throw fault(
        optionsAt("document").has(name)
          ? `${name} applies to a whole document: set it in the front matter or rehearse.yaml`
          : unknownName("directive", name, NAMES),
      );
    } else if (name === "run") {
      throw fault('run takes no value: write run cmd="..."');
    } else if (!value) {
      throw fault(`${name} needs a value: write ${name}=VALUE`);
    } else if (name === "requires") {
      if (VERSION_TEST.test(value)) {
        throw fault(
          `requires=${value}: it takes the names of programs, with no version`,
        );
      }
      requires.push(...value.split(/[\s,]+/).filter(Boolean));
    } else if (name === "skip") skip.push(value);
    else (VALUED.includes(name) ? fields : options)[name] = value;
  }
  return {
    ...base,
    ...fields,
    options: validate(DOCUMENT_SCHEMA, { ...options, skip }, () => place),
  };
}

/** Many write comments as `<!--- text --->`. */
export function withoutExtraDashes(comment: string): string {
  return comment.startsWith("-")
    ? comment.replace(/^-+|-{1,9}$/g, "")
    : comment;
}

/** Reads the text of a comment; undefined if it is an ordinary one. */
export function parseDirective(
  comment: string,
  place: string,
): Directive | undefined {
  const [, word = "", colon, body] = /^\s*(\w{1,12})\s*(:?)(.*)$/s.exec(
    withoutExtraDashes(comment),
  ) ?? [];
  const tool = word.toLowerCase();
  if (colon && tool === "rehearse") return rehearseDirective(body, place);
  const verb = /\w[\w-]{0,30}/.exec(body ?? "")?.[0].toLowerCase() ?? "";
  if (
    editDistance(tool, "rehearse") <= 1 &&
    NAMES.some((name) => editDistance(verb, name) <= 1)
  ) {
    throw new RehearseError(
      `${place}: unknown directive "${word}${colon}"; did you mean "rehearse:"?`,
    );
  }
  return undefined;
}

/** Joins directives that stand one above the other. */
export function combine(
  above: Directive | undefined,
  below: Directive,
): Directive {
  if (above === undefined) return below;
  if ((above.script && below.script) || (above.file && below.file)) {
    throw new RehearseError(
      `${below.place}: the directive above this one has taken the block already`,
    );
  }
  const skip = [...listOf(above.options?.skip), ...listOf(below.options?.skip)];
  return {
    ...above,
    ...below,
    options: { ...above.options, ...below.options, skip },
    requires: [...above.requires ?? [], ...below.requires ?? []],
  };
}

/** Whether prose holds a directive outside its code spans, where it would have no effect. */
export function holdsDirective(prose: string): boolean {
  const directive = /(?<!\\)(<!--|\{\s*\/\*)\s*rehearse\s*:/i;
  return directive.test(prose) &&
    directive.test(prose.replace(/(`+)[^]*?\1/g, ""));
}
