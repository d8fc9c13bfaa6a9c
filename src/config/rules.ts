import { search } from "../match/user_pattern.ts";
import type { BlockRule } from "../model/block_rule.ts";
import type { CodeBlock, Directive } from "../model/blocks.ts";
import { shellQuote } from "../os/quote.ts";
import { directiveFrom } from "./directive.ts";
import type { Layer } from "./layer.ts";
import { listOf } from "./settings.ts";

/** What a rule may know about a block besides the block itself. */
export interface Surroundings {
  /** The source of the paragraph just before it, if there is one. */
  readonly paragraph?: string;
  readonly headings: readonly string[];
}

/** One entry of the option `blocks`. */
export interface Rule {
  /** Where it was written. */
  readonly place: string;
  /** Whether it names a kind of block, or says how to read one, and so makes an opt-in block run. */
  readonly optsIn?: boolean;
  /** What it says about the block, if its selectors hold. */
  apply(block: CodeBlock, around: Surroundings): Directive | undefined;
}

const OPTING_IN = "tag info prompt shell paste run file setup teardown".split(
  " ",
);

/** A value goes into a command as one word, whatever it holds. */
const QUOTING: Record<string, (text: string) => string> = {
  file: String,
  session: String,
  reason: String,
  ext: String,
  cmd: shellQuote,
  if: shellQuote,
};

function withGroups(
  directive: Directive,
  groups: readonly string[],
): Directive {
  const fill = (name: string, value: unknown) =>
    name in QUOTING
      ? String(value).replace(
        /\$([1-9])/g,
        (whole, n) => n in groups ? QUOTING[name](groups[n] ?? "") : whole,
      )
      : value;
  return Object.fromEntries(
    Object.entries(directive).map(([name, value]) => [name, fill(name, value)]),
  );
}

function compile(written: BlockRule, place: string): Rule {
  const { tag, info, after, heading, contains, ...rest } = written;
  const directive = { ...directiveFrom(rest), rules: [place] };
  const tags = tag === undefined ? undefined : listOf(tag);
  const [byInfo, byParagraph, byHeading] = [info, after, heading].map((
    source,
  ) => source ? new RegExp(source) : undefined);
  const byText = contains ? new RegExp(contains, "m") : undefined;

  return {
    place,
    optsIn: OPTING_IN.some((name) => name in written),
    apply(block, { paragraph, headings }) {
      if (tags && !tags.includes(block.language)) return undefined;
      if (
        byHeading && !headings.some((text) => search(byHeading, text, place))
      ) {
        return undefined;
      }
      const inParagraph = byParagraph
        ? search(byParagraph, paragraph, place)
        : [];
      const inInfo = byInfo
        ? search(byInfo, block.info ?? block.language, place)
        : [];
      if (
        !inParagraph || !inInfo ||
        (byText && !search(byText, block.lines.join("\n"), place))
      ) return undefined;
      const groups = inParagraph.length > 1 ? inParagraph : inInfo;
      return groups.length > 1 ? withGroups(directive, groups) : directive;
    },
  };
}

const compiled = new WeakMap<Layer, Rule[]>();

/** A level's rules, the same objects for every document. */
export function rulesOf(layer: Layer): Rule[] {
  const rules = compiled.get(layer) ??
    (layer.options.blocks ?? []).map((rule, at) =>
      compile(rule, layer.locate(["blocks", at]).replace(/(:\d+):\d+$/, "$1"))
    );
  compiled.set(layer, rules);
  return rules;
}
