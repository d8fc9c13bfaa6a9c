import type { BlockRule } from "../model/block_rule.ts";
import type { Directive, ScriptRole } from "../model/directive.ts";
import { RehearseError } from "../model/errors.ts";
import { editDistance, unknownName } from "../model/nearest.ts";
import { dedent } from "../model/source.ts";
import { DIRECTIVES, directiveSchema, optionsAt } from "./option_table.ts";
import { type Schema, validate } from "./schema.ts";
import { listOf, withLayer } from "./settings.ts";

const NAMES = ["setup", "teardown", ...DIRECTIVES.keys()];
const BLOCK_OPTIONS = [...optionsAt("block").keys()];
const WORD = /(?:[^\s"']+|"(?:\\.|[^"\\])*"|'[^']*')+|["']/gs;
const SCRIPT = /^\s*(setup|teardown)(?::(\S*))?(?=\s|$)(.*)$/is;

let schema: Schema<BlockRule> | undefined;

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

export function scriptIn(body: string): ScriptRole | undefined {
  const match = SCRIPT.exec(body);
  if (match === null) return undefined;
  const [first, ...rest] = match[3].split("\n");
  const lines = first.trim() ? [first.trimStart(), ...rest] : dedent(rest);
  return {
    stage: match[1].toLowerCase() === "setup" ? "setup" : "teardown",
    adapter: match[2] || undefined,
    text: lines.join("\n").trimEnd() || undefined,
  };
}

function scriptOf({ setup, teardown }: BlockRule): ScriptRole {
  const value = setup || teardown;
  const adapter = typeof value === "string" ? value : undefined;
  return { stage: setup ? "setup" : "teardown", adapter };
}

/** Sorts the words of a rule or a comment. Those that it lacks stay absent, so that a weaker directive's hold. */
export function directiveFrom(said: BlockRule): Directive {
  const { skip, requires } = said;
  const only = (names: readonly string[]) =>
    Object.fromEntries(
      Object.entries(said).filter(([name]) => names.includes(name)),
    );
  return {
    ...only(["session"]),
    roles: {
      ...only(["file", "source", "run", "paste", "output"]),
      ...(said.setup || said.teardown) && { script: scriptOf(said) },
    },
    guard: {
      ...only(["reason", "if"]),
      ...typeof skip === "boolean" && { skip },
      requires: listOf(requires),
    },
    program: only(["cmd", "ext"]),
    waiting: only(["background", "retry"]),
    options: {
      ...only(BLOCK_OPTIONS),
      skip: typeof skip === "boolean" ? [] : listOf(skip),
    },
  };
}

function rehearseDirective(body: string, place: string): Directive {
  const fault = (cause: string) => new RehearseError(`${place}: ${cause}`);
  const script = scriptIn(body);
  if (script) return { roles: { script } };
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
      name in said && !BLOCK_OPTIONS.includes(name) && !row?.addsUp && !isTrue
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
  schema ??= directiveSchema();
  const directive = directiveFrom(validate(schema, said, () => place));
  return skip === undefined
    ? directive
    : joined(directive, { guard: { skip } });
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

/** Joins the directives of comments that stand one above the other; `place` is the lower one's. */
export function combine(
  above: Directive | undefined,
  below: Directive,
  place: string,
): Directive {
  if (above === undefined) return below;
  const kinds = ["script", "file", "source"] as const;
  if (kinds.some((kind) => above.roles?.[kind] && below.roles?.[kind])) {
    throw new RehearseError(
      `${place}: the directive above this one has taken the block already`,
    );
  }
  return joined(above, below);
}

function joined(weaker: Directive, stronger: Directive): Directive {
  const requires = [weaker, stronger].flatMap(({ guard }) =>
    guard?.requires ?? []
  );
  return {
    roles: { ...weaker.roles, ...stronger.roles },
    guard: { ...weaker.guard, ...stronger.guard, requires },
    session: stronger.session ?? weaker.session,
    program: { ...weaker.program, ...stronger.program },
    waiting: { ...weaker.waiting, ...stronger.waiting },
    options: withLayer(weaker.options ?? {}, stronger.options ?? {}),
  };
}

/** Lays one directive over another, whose roles it replaces: a comment's `run` ends a rule's `file`. */
export function overlay(
  weaker: Directive,
  stronger: Directive,
  from: "rule" | "comment",
): Directive {
  // A rule's paste is meant for a tag's plain blocks, so it leaves files and output alone.
  const { paste, ...others } = stronger.roles ?? {};
  const replaces = Object.values(others).some(Boolean) ||
    (paste && from === "comment");
  if (!replaces) return joined(weaker, stronger);
  const program = others.run ? weaker.program : undefined;
  return joined({ ...weaker, roles: {}, program }, stronger);
}

/** Whether prose holds a directive outside its code spans, where it would have no effect. */
export function holdsDirective(prose: string): boolean {
  const directive = /(?<!\\)(<!--|\{\s*\/\*)\s*rehearse\s*:/i;
  return directive.test(prose) &&
    directive.test(prose.replace(/(`+)[^]*?\1/g, ""));
}
