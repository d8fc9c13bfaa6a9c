/** Finds a few short selectors that hold for the wanted blocks or commands, and for none of the unwanted. Pure. */
import { listOf } from "../../core/config/settings.ts";
import { escapeRegExp } from "../../core/match/kinds.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import type { Sample } from "./page.ts";

/** A block, or one command in it. */
export interface Item {
  readonly sample: Sample;
  readonly command?: string;
  /** The lines of its block that a selector may rely on: a fix must not change them. */
  readonly code?: readonly string[];
  readonly sign?: BlockRule;
  /** Whether it is selected even if it cannot be told from an unwanted one. */
  readonly isForced?: boolean;
}

export interface Selected<Wanted> {
  readonly selector: BlockRule;
  /** The only page that it is for. */
  readonly path?: string;
  /** Empty if it takes an earlier selection back. */
  readonly items: readonly Wanted[];
}

export interface CoverOptions {
  /** Whether a later rule can take the directive back, so that a wide selector may have exceptions. */
  readonly isRevocable?: boolean;
  /** What no exception may select, besides the wanted. */
  readonly spared?: readonly Item[];
}

/** From this many blocks on, a tag alone is taken for the project's convention. */
const CONVENTION = 5;
const MOST_WORDS = 10;
const READABLE = 50;
const LONGEST_PATTERN = 120;

export function matcherOf(selector: BlockRule): (item: Item) => boolean {
  const patterns = (sources: BlockRule["contains"], flags = "") =>
    listOf(sources).map((source) => new RegExp(source, flags));
  const [info, after, heading] = [
    selector.info,
    selector.after,
    selector.heading,
  ]
    .map((source) => patterns(source));
  const [contains, commands] = [selector.contains, selector.command]
    .map((sources) => patterns(sources, "m"));
  const tags = listOf(selector.tag);
  const finds = (all: readonly RegExp[], text: string | undefined) =>
    all.length === 0 ||
    (text !== undefined && all.some((pattern) => pattern.test(text)));
  return ({ sample: { block, paragraph, headings, text }, command }) =>
    (tags.length === 0 || tags.includes(block.language)) &&
    finds(commands, command) && finds(info, block.info ?? block.language) &&
    finds(after, paragraph) && finds(contains, text) &&
    (heading.length === 0 || headings.some((each) => finds(heading, each)));
}

/** Patterns for the start of a line, a word longer each time. `end` closes the one for all of it. */
function startsOf(line: string, end: string): string[] {
  const words = line.trim().match(/\S+\s*/g) ?? [];
  const margin = /^\s/.test(line) ? "^\\s*" : "^";
  // `git ` says less than `git commit `.
  const least = /^[a-z][\w-]*\s*$/.test(words[1] ?? "") ? 2 : 1;
  const starts = words.slice(0, Math.min(words.length - 1, MOST_WORDS))
    .map((_, at) => words.slice(0, at + 1).join("")).slice(least - 1);
  const whole = line.trim();
  return [
    ...starts.filter(({ length }) => length <= LONGEST_PATTERN).map((start) =>
      margin + escapeRegExp(start).replace(/\s{2,}$|\t$/, "\\s")
    ),
    ...whole === "" ? [] : [
      margin + escapeRegExp(whole.slice(0, LONGEST_PATTERN)) +
      (whole.length > LONGEST_PATTERN
        ? ""
        : end && /\s$/.test(line)
        ? `\\s*${end}`
        : end),
    ],
  ].map((pattern) => pattern.replaceAll("\t", "\\t"));
}

/** Patterns for the last words of a paragraph. */
function endsOf(paragraph = ""): string[] {
  const words = paragraph.trim().split("\n").at(-1)?.match(/\s*\S+/g) ?? [];
  return [2, 3, 5, 8].map((count) => words.slice(-count).join("").trim())
    .filter((end) => end && end.length <= LONGEST_PATTERN)
    .map((end) => `${escapeRegExp(end)}$`);
}

/** The selector for all the blocks of its kind. */
function kindOf({ block: { language: tag, info } }: Sample): BlockRule {
  return !tag && info ? { info: `^${escapeRegExp(info)}$` } : { tag };
}

/** Selectors that may hold for many blocks like this one. */
function wideSelectors(
  { sample, sign, command, code }: Item,
  isConvention: boolean,
): BlockRule[] {
  if (command !== undefined) return sign?.command ? [sign] : [];
  const kind = kindOf(sample);
  return [
    ...sign ? [{ ...kind, ...sign }] : [],
    // Without code of its own, a block is best known by the words that announce it.
    ...code?.length
      ? []
      : endsOf(sample.paragraph).slice(0, 1).map((after) => ({
        ...kind,
        after,
      })),
    ...isConvention ? [kind] : [],
  ];
}

function narrowSelectors(item: Item): BlockRule[] {
  const { sample, command, code = [], sign } = item;
  const heading = sample.headings.slice(-1).map((text) => ({
    heading: `^${escapeRegExp(text)}$`,
  }));
  const afters = endsOf(sample.paragraph).map((after) => ({ after }));
  const lines = code.filter((line) => !/^\s*(#|\/\/) /.test(line)).slice(0, 8);
  // One line may be the start of another block's.
  const ended = lines.filter((line) => sample.block.lines.includes(line))
    .flatMap((line) => startsOf(line, "$").slice(-1));
  const contains = [...lines.flatMap((line) => startsOf(line, "")), ...ended]
    .map((contains) => ({ contains }));
  const own: BlockRule[] = command === undefined
    ? [...contains, ...afters, ...heading].map((each) => ({
      ...kindOf(sample),
      ...each,
    }))
    : command.split("\n").slice(0, 8).flatMap((line) => startsOf(line, "$"))
      .map((command) => ({ ...sign, command }));
  const whole = command === undefined
    ? own.slice(0, contains.length + afters.length)
    : own.slice(0, startsOf(command.split("\n")[0], "$").length).slice(-1);
  const places = command === undefined
    ? heading
    : [...heading, ...afters.slice(0, 2), ...contains];
  return [
    ...own,
    ...places.flatMap((place) => whole.map((each) => ({ ...each, ...place }))),
  ];
}

export function cover<Wanted extends Item>(
  wanted: readonly Wanted[],
  unwanted: readonly Item[],
  { isRevocable, spared = [] }: CoverOptions = {},
): Selected<Wanted>[] {
  const unwantedIn = Map.groupBy(unwanted, ({ sample }) => sample.path);
  const selected: Selected<Wanted>[] = [];
  /** By the page that the rule which selects them is for. */
  const excepted = new Map<string | undefined, Set<Item>>();
  let open = wanted;

  function candidate(selector: BlockRule, path?: string) {
    const holds = matcherOf(selector);
    const others = path === undefined ? unwanted : unwantedIn.get(path) ?? [];
    return {
      selector,
      path,
      isClean: () => !others.some(holds),
      hits: () => others.filter(holds),
      items: () =>
        open.filter((item) =>
          (path ?? item.sample.path) === item.sample.path && holds(item)
        ),
    };
  }

  /** A pattern for one command spells out as much of it as is easy to read, so that it selects no later one by chance. */
  function tightened(
    found: ReturnType<typeof candidate>,
    others: readonly BlockRule[],
  ) {
    const start = String(found.selector.command);
    const longer = others.findLast(({ command = "" }) =>
      command.length <= READABLE && String(command).startsWith(start)
    );
    return longer && found.items().length === 1
      ? candidate({ ...found.selector, command: longer.command }, found.path)
      : found;
  }

  /** Each block that it should not take needs an exception, and each that it should saves a rule. */
  function cheapest(all: readonly ReturnType<typeof candidate>[]) {
    const costs = all.map(({ hits, items }) => hits().length - items().length);
    return all[costs.indexOf(Math.min(...costs))];
  }

  function best(item: Wanted) {
    const { path } = item.sample;
    const fitting = (selectors: BlockRule[]) =>
      selectors.filter((selector) => matcherOf(selector)(item));
    const wide = fitting(wideSelectors(item, wanted.length >= CONVENTION));
    const widest = wide.map((selector) => candidate(selector));
    const usual = widest.find((each) => each.isClean()) ??
      widest.find((each) =>
        isRevocable && each.hits().length * 2 <= each.items().length
      );
    if (usual) return usual;
    const narrow = fitting(narrowSelectors(item));
    const scoped = (selectors: BlockRule[], path?: string) =>
      selectors.map((selector) => candidate(selector, path));
    const [first, ...others] = [
      scoped(narrow),
      scoped(wide, path),
      scoped(narrow, path),
    ].flatMap((all) => all.find((each) => each.isClean()) ?? []);
    // A rule for one page takes more lines.
    const count = first?.items().length ?? 0;
    const found = others.find((each) => each.items().length > count + 1) ??
      first;
    if (found) return tightened(found, narrow);
    if (isRevocable) {
      return cheapest(scoped([...wide, kindOf(item.sample), ...narrow], path));
    }
    return item.isForced ? scoped(narrow, path).at(-1) : undefined;
  }

  while (open.length > 0) {
    const found = best(open[0]);
    const items = found?.items() ?? [];
    if (found) {
      selected.push({ selector: found.selector, path: found.path, items });
    }
    if (isRevocable && found) {
      const hits = [...excepted.get(found.path) ?? [], ...found.hits()];
      excepted.set(found.path, new Set(hits));
    }
    const taken = new Set(items);
    open = open.slice(1).filter((item) => !taken.has(item));
  }
  const exceptions = [...excepted].flatMap(([path, hits]) =>
    cover(
      [...hits].map(({ sample }) => ({ sample, code: sample.block.lines })),
      [...wanted, ...spared].filter(({ sample }) =>
        (path ?? sample.path) === sample.path
      ),
    ).map((each) => ({ ...each, path: path ?? each.path, items: [] }))
  );
  return [...selected, ...exceptions];
}
