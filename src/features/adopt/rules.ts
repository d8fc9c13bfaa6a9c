/** Turns the selections of all pages into rules for `blocks`. Pure. */
import { listOf } from "../../core/config/settings.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import type { Step } from "../../core/read/steps.ts";
import type { Offer, Selection } from "./offer.ts";
import { keyOf, type Sample, showsOutput } from "./page.ts";
import type { Trial } from "./prover.ts";
import { cover, type Item, matcherOf } from "./selectors.ts";

/** A page, with the offers that it has. */
export interface Draft extends Pick<Trial, "offers" | "steps"> {
  readonly path: string;
  readonly samples: ReadonlyMap<number, Sample>;
}

export interface PlacedRule {
  readonly rule: BlockRule;
  /** The only page that it is for. */
  readonly path?: string;
  /** None if it takes an earlier rule back. */
  readonly offers: readonly Offer[];
}

interface Wanted extends Item, Pick<Selection, "directive"> {
  readonly offer: Offer;
  readonly step?: Step;
}

const JOINABLE = ["command", "contains", "after", "heading", "tag"] as const;

/** The parts of a block's lines that hold its commands. */
function codeOf({ block }: Sample, steps: readonly Step[] = []): string[] {
  return steps.flatMap(({ line, text }) => {
    const at = block.places.indexOf(line - 1);
    return text.split("\n").flatMap((typed, below) => {
      const whole = block.lines[at + below] ?? "";
      const start = typed.trim() ? whole.indexOf(typed) : -1;
      return start === -1 ? [] : whole.slice(0, start + typed.length);
    });
  });
}

function wantedIn({ offers, steps }: Draft): Wanted[] {
  const byBlock = Map.groupBy(steps, ({ scope }) => scope.block);
  return offers.flatMap((offer) =>
    (offer.selections ?? []).map((
      { sample, command, directive, sign, isForced },
    ) => ({
      offer,
      sample,
      directive,
      step: command,
      command: command?.text,
      code: directive.file && !command
        ? sample.block.lines
        : codeOf(sample, byBlock.get(sample.block.line)),
      sign,
      isForced,
    }))
  );
}

/** The commands that a directive would change, and must not. */
function otherCommands(
  drafts: readonly Draft[],
  group: readonly Wanted[],
  all: readonly Wanted[],
): Item[] {
  const [{ directive }] = group;
  const nameOf = (path: string, step: Step) => `${path}:${keyOf(step)}`;
  const settled = new Set(
    [...group, ...all.filter(({ directive }) => directive.skip)].map((
      { sample, step },
    ) => step && nameOf(sample.path, step)),
  );
  return drafts.flatMap(({ path, steps, samples }) =>
    steps.flatMap((step) => {
      const sample = samples.get(step.scope.block);
      const isIndifferent = step.kind !== "command" || step.skipReason ||
        settled.has(nameOf(path, step)) ||
        (directive["undocumented-output"] && showsOutput(step));
      return sample && !isIndifferent ? [{ sample, command: step.text }] : [];
    })
  );
}

/** The same for blocks. */
function otherBlocks(
  drafts: readonly Draft[],
  group: readonly Wanted[],
  all: readonly Wanted[],
): Item[] {
  const [{ directive }] = group;
  const own = new Set(group.map(({ sample }) => sample));
  const roles = new Map(
    all.filter(({ step }) => !step).map((
      each,
    ) => [each.sample, each.directive]),
  );
  const isIdle = (sample: Sample | undefined) =>
    sample && sample.role !== "read" && !roles.has(sample);
  const signs = new Map(
    group.flatMap(({ sign }) => sign ? [[JSON.stringify(sign), sign]] : []),
  );
  const signTests = [...signs.values()].map(matcherOf);

  const pages = new Set(group.map(({ sample }) => sample.path));
  const lastLines = new Map(
    drafts.map((
      { path, steps },
    ) => [path, steps.reduce((last, { line }) => Math.max(last, line), 0)]),
  );

  function isIndifferent(sample: Sample): boolean {
    const { file, output } = roles.get(sample) ?? {};
    if (directive.paste && !directive.results) {
      return Boolean(file || output) || sample.role === "read";
    }
    // Output below a block that is not read stays unread.
    if (directive.output) {
      return Boolean(isIdle(sample) && isIdle(sample.previous)) &&
        sample.previous?.role === "unread";
    }
    // A file is not run, and no fix changes it. But on another page, no trial has shown what it does to later commands.
    return Boolean(directive.file && isIdle(sample)) &&
      (pages.has(sample.path) ||
        sample.block.line > lastLines.get(sample.path)!) &&
      signTests.some((holds) => holds({ sample }));
  }

  return drafts.flatMap(({ samples }) => [...samples.values()])
    .filter((sample) => !own.has(sample) && !isIndifferent(sample))
    .map((sample) => ({ sample }));
}

/** Joins rules that differ only in one selector which takes a list. */
function joinedBy(
  name: typeof JOINABLE[number],
  rules: readonly PlacedRule[],
): PlacedRule[] {
  const groups = Map.groupBy(
    rules,
    ({ rule, path }) =>
      JSON.stringify([{ ...rule, [name]: name in rule }, path]),
  );
  return [...groups.values()].map((group) => {
    const values = [
      ...new Set(group.flatMap(({ rule }) => listOf(rule[name]))),
    ];
    return {
      ...group[0],
      rule: values.length > 1
        ? { ...group[0].rule, [name]: values.sort() }
        : group[0].rule,
      offers: group.flatMap(({ offers }) => offers),
    };
  });
}

/** In the order in which they must stand: a later rule wins. */
export function rulesFor(drafts: readonly Draft[]): PlacedRule[] {
  const all = drafts.flatMap(wantedIn);
  const read = drafts.flatMap(({ samples }) => [...samples.values()])
    .filter(({ role }) => role === "read").map((sample) => ({ sample }));
  const groups = Map.groupBy(
    all,
    ({ directive, step, offer }) =>
      JSON.stringify([directive, !step, directive.skip && offer.why]),
  );
  const rank = ([{ directive, step }]: Wanted[]) =>
    [
      !step && directive.file,
      directive.output,
      directive.paste,
      !step,
      !directive.skip,
      true,
    ]
      .findIndex(Boolean);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b)).flatMap(
    (group) => {
      const [{ directive, step }] = group;
      const [name, ...more] = Object.keys(directive);
      const isRevocable = more.length === 0 && /^(paste|output)$/.test(name);
      const unwanted = (step ? otherCommands : otherBlocks)(drafts, group, all);
      const rules = cover(group, unwanted, {
        isRevocable,
        spared: [...all.filter((each) => name in each.directive), ...read],
      }).map(({ selector, path, items }) => ({
        rule: {
          ...selector,
          ...items.length > 0 ? directive : { [name]: false },
        },
        path,
        offers: items.map(({ offer }) => offer),
      }));
      return JOINABLE.reduce(
        (rules, name) => joinedBy(name, rules),
        rules as PlacedRule[],
      );
    },
  );
}
