/** Turns the offers of all pages into one short config. Pure. */
import { foldersAbove } from "../../core/adapter/advice.ts";
import { isMapping } from "../../core/config/schema.ts";
import { listOf } from "../../core/config/settings.ts";
import { isExample } from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";
import { plural } from "../../report/text.ts";
import { type Config, Noted, plain } from "./config_text.ts";
import type { Offer } from "./offer.ts";
import { type Draft, type PlacedRule, rulesFor } from "./rules.ts";

/** The outputs that each offer has made match. */
type Winnings = ReadonlyMap<Offer, readonly CommandResult[]>;

/** One option, or one entry of `setup` or `adapters`, for some pages. */
interface Setting {
  readonly name: string;
  readonly entry?: string;
  readonly value: unknown;
  readonly paths: readonly string[];
  readonly offers: readonly Offer[];
}

/** From this many pages on, their folder is named in their place. */
const LEAST_FOR_FOLDER = 3;

/** A path as a pattern that matches only it. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[\]{}()!+@|]/g, "[$&]").replaceAll("[!]", "\\!");
}

function noteFor(offers: readonly Offer[], winnings?: Winnings): string {
  const distinct = [...new Set(offers)];
  const why = [...new Set(distinct.map(({ why }) => why))].join("; ");
  if (distinct.length === 0) return "but not these, which no run bore out";
  const outputs =
    new Set(distinct.flatMap((offer) => winnings?.get(offer) ?? [])).size;
  if (outputs > 0) return `${why}: ${plural(outputs, "output")}`;
  const commands = distinct.flatMap(({ targets }) => targets).length;
  const isSkip = distinct[0].selections?.[0].directive.skip;
  return winnings || isSkip
    ? `${why}: ${plural(commands, "command")}`
    : `${why} (not tried)`;
}

/** Scripts and lists add up. */
function combined(name: string, values: readonly unknown[]): unknown {
  if (name === "setup") return values.join("\n");
  return values.some(Array.isArray)
    ? [...new Set(values.flat())]
    : values.at(-1);
}

function settingsOf({ path, offers }: Draft, asked: Config): Setting[] {
  const parts = offers.flatMap((offer) =>
    Object.entries(offer.options ?? {}).flatMap(([name, value]) =>
      (isMapping(value) ? Object.entries(value) : [[undefined, value]])
        .map(([entry, value]) => ({ name, entry, value, offer }))
    )
  );
  const groups = Map.groupBy(parts, ({ name, entry }) => `${name} ${entry}`);
  return [...groups.values()].map((group) => {
    const [{ name, entry }] = group;
    const below = entry ? Object(asked[name])[entry] : asked[name];
    const values = [...listOf(below), ...group.map(({ value }) => value)];
    const offers = group.map(({ offer }) => offer);
    return {
      name,
      entry,
      value: combined(name, values),
      paths: [path],
      offers,
    };
  });
}

/** The pages that a setting could change: those with examples, and for a setup, examples of its interpreter. */
function affectedBy(
  { name, entry }: Pick<Setting, "name" | "entry">,
  drafts: readonly Draft[],
): string[] {
  return drafts.filter(({ steps }) =>
    name !== "adapters" &&
    steps.some((step) =>
      isExample(step) && (name !== "setup" || step.adapter?.name === entry)
    )
  ).map(({ path }) => path);
}

/** Names the pages by the widest folders that hold none of the others. */
function namesFor(paths: readonly string[], others: readonly string[]) {
  const mixed = new Set(others.flatMap(foldersAbove)).add(".");
  const groups = Map.groupBy(
    paths,
    (path) => foldersAbove(path).findLast((each) => !mixed.has(each)) ?? path,
  );
  return [...groups].flatMap(([folder, inside]) =>
    inside.length >= LEAST_FOR_FOLDER ? folder : inside
  ).map(literalGlob);
}

/** Equal settings of several pages, joined; the commonest first. */
function joined(settings: readonly Setting[]): Setting[] {
  const groups = Map.groupBy(
    settings,
    ({ name, entry, value }) => JSON.stringify([name, entry, value]),
  );
  return [...groups.values()].map((group) => ({
    ...group[0],
    paths: group.flatMap(({ paths }) => paths),
    offers: group.flatMap(({ offers }) => offers),
  })).sort((a, b) => b.paths.length - a.paths.length);
}

/** The options for the pages that no `files` names, and those for each `files`. */
class Levels {
  readonly top: Record<string, unknown>;
  readonly #overrides = new Map<string, Record<string, unknown>>();

  constructor(base: Config) {
    this.top = { ...base };
  }

  at(files?: readonly string[]): Record<string, unknown> {
    if (!files) return this.top;
    const level = this.#overrides.get(files.join("\0")) ?? { files };
    this.#overrides.set(files.join("\0"), level);
    return level;
  }

  get config(): Config {
    const overrides = [...this.#overrides.values()];
    return { ...this.top, ...overrides.length > 0 && { overrides } };
  }
}

/** The rules of each level, in order. Pages that have the same ones share a level. */
function byLevel(rules: readonly PlacedRule[]) {
  const levels = Map.groupBy(
    Map.groupBy(rules, ({ path }) => path),
    ([path, own]) => JSON.stringify([!path, own.map(({ rule }) => rule)]),
  );
  return [...levels.values()].map((pages) => ({
    paths: pages.flatMap(([path]) => path ?? []),
    rules: pages[0][1].map(({ rule }, at) => ({
      rule,
      offers: pages.flatMap(([, own]) => own[at].offers),
    })),
  }));
}

export interface ConfigOptions {
  /** Absent if the offers have not been tried. */
  readonly winnings?: Winnings;
  /** For the blocks that only these rules read. */
  readonly timeout?: number;
}

/** The config that gives each page its offers, and no page any other. */
export function configFor(
  base: Config,
  drafts: readonly Draft[],
  { winnings, timeout }: ConfigOptions = {},
): Config {
  const levels = new Levels(base);
  const asked = plain(base) as Config;
  const settings = joined(drafts.flatMap((draft) => settingsOf(draft, asked)));
  const hoisted = new Set<string>();
  for (const { name, entry, value, paths, offers } of settings) {
    const key = `${name} ${entry}`;
    const affected = affectedBy({ name, entry }, drafts);
    // An override replaces a setup, so the commonest can stand at the top.
    const holders = new Set(
      name !== "setup" || hoisted.has(key)
        ? paths
        : settings.flatMap((other) =>
          other.name === name && other.entry === entry ? other.paths : []
        ),
    );
    const isForAll = affected.every((path) => holders.has(path));
    if (isForAll) hoisted.add(key);
    const own = new Set(paths);
    const level = levels.at(
      isForAll
        ? undefined
        : namesFor(paths, affected.filter((path) => !own.has(path))),
    );
    const noted = new Noted(value, noteFor(offers, winnings));
    const below = level[name] instanceof Noted
      ? level[name].value
      : level[name];
    level[name] = entry ? { ...Object(below), [entry]: noted } : noted;
  }
  for (const { rules, paths } of byLevel(rulesFor(drafts))) {
    levels.at(paths.length > 0 ? paths.map(literalGlob) : undefined).blocks =
      rules
        .map(({ rule, offers }) =>
          new Noted(
            timeout && (rule.paste || rule.prompt)
              ? { ...rule, timeout }
              : rule,
            noteFor(offers, winnings),
          )
        );
  }
  return levels.config;
}
