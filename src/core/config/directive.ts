import type { BlockRule } from "../model/block_rule.ts";
import type { Directive } from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import { editDistance, unknownName } from "../model/nearest.ts";
import { dedent } from "../model/source.ts";
import { DIRECTIVE_SCHEMA, DIRECTIVES, optionsAt } from "./option_table.ts";
import { validate } from "./schema.ts";
import { listOf, withLayer } from "./settings.ts";

const NAMES = ["setup", "teardown", ...DIRECTIVES.keys()];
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

/** Sorts a rule's directives into options and the rest. */
export function directiveFrom(
  { skip, setup, teardown, requires, ...rest }: BlockRule,
): Directive {
  const { options = [], own = [] } = Object.groupBy(
    Object.entries(rest),
    ([name]) => DIRECTIVES.get(name)?.level === "block" ? "options" : "own",
  );
  const script = setup || teardown;
  return {
    ...Object.fromEntries(own),
    ...typeof skip === "boolean" && { skip },
    ...script &&
      {
        script: {
          kind: setup ? "setup" : "teardown",
          adapter: script === true ? undefined : script,
        },
      },
    requires: listOf(requires),
    options: {
      ...Object.fromEntries(options),
      skip: typeof skip === "boolean" ? [] : listOf(skip),
    },
  };
}

function rehearseDirective(body: string, place: string): Directive {
  const fault = (cause: string) => new RehearseError(`${place}: ${cause}`);
  const script = scriptIn(body);
  if (script) return { place, script };
  const words = splitWords(body, place);
  if (words.length === 0) throw fault("the directive is empty");
  const said: Record<string, string | string[]> = {};
  let skip: boolean | undefined;
  for (const [name, given] of words.map(splitPair)) {
    const row = DIRECTIVES.get(name);
    const value = given ?? (row?.isSwitch ? "true" : undefined);
    const isTrue = value?.toLowerCase() === "true";
    if (name === "skip" && isTrue) skip = true;
    else if (
      name in said && row?.level === "directive" && !row.addsUp && !isTrue
    ) {
      throw fault(`${name} is given twice`);
    } else if (skip && value === undefined && !NAMES.includes(name)) {
      throw fault('to say why, write skip reason="..."');
    } else if (/^(setup|teardown)(:|$)/.test(name)) {
      throw fault(
        `${name} needs a comment of its own, with its script after a space`,
      );
    } else if (!row) {
      throw fault(
        optionsAt("document").has(name)
          ? `${name} applies to a whole document: set it in the front matter or rehearse.yaml`
          : unknownName("directive", name, NAMES),
      );
    } else if (name === "run" && !isTrue) {
      throw fault('run takes no value: write run cmd="..."');
    } else if (!value) {
      throw fault(`${name} needs a value: write ${name}=VALUE`);
    } else said[name] = row.addsUp ? [...listOf(said[name]), value] : value;
  }
  // Besides being a pattern, this takes back a rule's skip.
  if (listOf(said.skip).includes("false")) skip ??= false;
  return {
    ...directiveFrom(validate(DIRECTIVE_SCHEMA, said, () => place)),
    ...skip !== undefined && { skip },
    place,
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
  const roles = ["script", "file", "source"] as const;
  if (roles.some((role) => above[role] && below[role])) {
    throw new RehearseError(
      `${below.place}: the directive above this one has taken the block already`,
    );
  }
  return joined(above, below);
}

function joined(weaker: Directive, stronger: Directive): Directive {
  return {
    ...weaker,
    ...stronger,
    options: withLayer(weaker.options ?? {}, stronger.options ?? {}),
    requires: [...listOf(weaker.requires), ...listOf(stronger.requires)],
    rules: [...listOf(weaker.rules), ...listOf(stronger.rules)],
  };
}

/** Lays one directive over another. A block has one role: a comment's `run` replaces a rule's `file`. */
export function overlay(
  weaker: Directive | undefined,
  stronger: Directive,
): Directive {
  if (weaker === undefined) return stronger;
  const { file, source, run, script, output, paste, place } = stronger;
  // A rule's paste is meant for a tag's plain blocks, so it leaves files and output alone.
  if (!(file || source || run || script || output || (paste && place))) {
    return joined(weaker, stronger);
  }
  const ended = /^(file|source|run|script|output|paste)$/;
  const rest = Object.entries(weaker).filter(([name]) =>
    !ended.test(name) && (run || !/^(cmd|ext)$/.test(name))
  );
  return joined(Object.fromEntries(rest), stronger);
}

/** Whether prose holds a directive outside its code spans, where it would have no effect. */
export function holdsDirective(prose: string): boolean {
  const directive = /(?<!\\)(<!--|\{\s*\/\*)\s*rehearse\s*:/i;
  return directive.test(prose) &&
    directive.test(prose.replace(/(`+)[^]*?\1/g, ""));
}
