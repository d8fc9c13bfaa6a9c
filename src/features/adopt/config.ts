/** Joins offers into one config. Pure. */
import { listOf } from "../../core/config/settings.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import { type Config, Noted, plain } from "./config_text.ts";
import type { Offer } from "./offer.ts";
import { rankOf } from "./reading.ts";

/** Offers, and the pages that they go to. */
export interface Placement {
  readonly offers: readonly Offer[];
  /** Patterns for an override; absent for the whole project. */
  readonly files?: readonly string[];
}

/** A rule or an option's value, and why it was offered. */
type Reasoned<Value> = readonly [value: Value, why: string];

const JOINABLE = ["command", "contains", "after", "next-tag", "tag"] as const;

function noteOf(all: readonly Reasoned<unknown>[]): string {
  return [...new Set(all.flatMap(([, why]) => why.split("; ")))].slice(0, 2)
    .join("; ");
}

/** Joins the rules that are equal but for this selector, which takes a list. */
function joinedBy(
  rules: readonly Reasoned<BlockRule>[],
  name: typeof JOINABLE[number],
): Reasoned<BlockRule>[] {
  const groups = Map.groupBy(
    rules,
    ([rule]) => JSON.stringify({ ...rule, [name]: name in rule }),
  );
  return [...groups.values()].map((group) => {
    const [[first]] = group;
    const values = [...new Set(group.flatMap(([rule]) => listOf(rule[name])))];
    const rule = values.length > 1 ? { ...first, [name]: values } : first;
    return [rule, noteOf(group)];
  });
}

function rulesOf(offers: readonly Offer[]): Noted[] {
  const rules = offers.flatMap(({ options: { blocks = [] }, why }) =>
    blocks.map((rule): Reasoned<BlockRule> => [rule, why])
  ).sort(([a], [b]) => rankOf(a) - rankOf(b));
  return JOINABLE.reduce(joinedBy, rules).map(([rule, why]) =>
    new Noted(rule, why)
  );
}

/** Lists and setups add to those that the user gave, in `asked`. Any other option of the user's stays as it is. */
export function optionsOf(offers: readonly Offer[], asked: Config): Config {
  const options: Record<string, unknown> = {};
  const setups: Record<string, unknown> = {};
  const given = offers.flatMap((
    { options: { blocks: _, setup, ...rest }, why },
  ) =>
    [...Object.entries(rest), ...Object.entries(setup ?? {})].map((
      [name, value],
    ) => ({ name, value, why, isSetup: !(name in rest) }))
  );
  for (const group of Map.groupBy(given, ({ name }) => name).values()) {
    const { name, value, isSetup } = group.at(-1)!;
    const note = noteOf(group.map(({ value, why }) => [value, why]));
    const below = plain((isSetup ? Object(plain(asked.setup)) : asked)[name]);
    const all = [
      ...new Set([below ?? [], ...group.map(({ value }) => value)].flat()),
    ];
    if (isSetup) setups[name] = new Noted(all.join("\n"), note);
    else if (Array.isArray(value)) options[name] = new Noted(all, note);
    else if (below === undefined) options[name] = new Noted(value, note);
  }
  const blocks = rulesOf(offers);
  return {
    ...options,
    ...Object.keys(setups).length > 0 &&
      { setup: { ...Object(plain(asked.setup)), ...setups } },
    ...blocks.length > 0 && { blocks },
  };
}

/** The overrides stand in the order of their last placements, so that the last placement of all wins. */
export function configFor(
  base: Config,
  placements: readonly Placement[],
): Config {
  const levels = Map.groupBy(placements, ({ files }) => files?.join("\0"));
  const optionsAt = (level: readonly Placement[] = []) =>
    optionsOf(level.flatMap(({ offers }) => offers), base);
  const lastOf = (level: Placement[]) => placements.indexOf(level.at(-1)!);
  const overrides = [...levels.values()].sort((a, b) => lastOf(a) - lastOf(b))
    .map((level) => ({ files: level[0].files, ...optionsAt(level) }))
    .filter((override) => override.files && Object.keys(override).length > 1);
  return {
    ...base,
    ...optionsAt(levels.get(undefined)),
    ...overrides.length > 0 && { overrides },
  };
}
