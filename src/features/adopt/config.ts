/** Joins clauses into the text of one config. Pure. */
import { listOf } from "../../core/config/settings.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import type { Clause } from "./offer.ts";
import { rulesIn } from "./reading.ts";
import { flow, indented, linesOf, WIDTH } from "./yaml_text.ts";

/** Clauses, and the pages that they go to. */
export interface Placement {
  readonly offers: readonly Clause[];
  /** Patterns for an override; absent for the whole project. */
  readonly files?: readonly string[];
}

const HEAD = "# Written by rehearse --adopt. Edit it freely.";
const JOINABLE = ["command", "contains", "after", "next-tag", "tag"] as const;
type Values = Record<string, unknown>;
type Joinable = typeof JOINABLE[number];

/** Joins the rules that are equal but for this selector, which takes a list. */
function joinedBy(rules: BlockRule[], name: Joinable): BlockRule[] {
  const keyOf = (rule: BlockRule) => flow({ ...rule, [name]: name in rule });
  return [...Map.groupBy(rules, keyOf).values()].map((group) => {
    const values = [...new Set(group.flatMap((rule) => listOf(rule[name])))];
    return values.length > 1 ? { ...group[0], [name]: values } : group[0];
  });
}

/** One value for each name that is offered. A list adds to the one that is `given`, and any other given value stays. */
function merged(offered: readonly object[], given: Values = {}): Values {
  const values: Values = {};
  for (const [name, value] of offered.flatMap(Object.entries)) {
    values[name] = Array.isArray(value)
      ? [...new Set([...listOf(values[name] ?? given[name]), ...value])]
      : given[name] ?? value;
  }
  return values;
}

/** The options of one level. `base` holds those that the user gave. */
export function optionsOf(
  clauses: readonly Clause[],
  base: readonly Clause[] = [],
) {
  const mergedBy = (partOf: (clause: Clause) => object) =>
    merged(clauses.map(partOf), merged(base.map(partOf)));
  const scripts = Object.entries(mergedBy(({ options }) => options.setup ?? {}))
    .map(([adapter, parts]) => [adapter, listOf(parts).join("\n")]);
  const blocks = JOINABLE.reduce(joinedBy, rulesIn(clauses));
  return {
    ...mergedBy(({ options: { setup: _, blocks: __, ...others } }) => others),
    ...scripts.length > 0 && { setup: Object.fromEntries(scripts) },
    ...blocks.length > 0 && { blocks },
  };
}

/** Whether a rule is one of those that were joined into `whole`. */
function isPartOf(rule: BlockRule, whole: BlockRule): boolean {
  return Object.entries(whole).every(([name, values]) =>
    listOf(values).includes(listOf(Object(rule)[name])[0])
  );
}

/** A comment, from the first two reasons of the clauses that pass the test. */
function reasonsOf(
  clauses: readonly Clause[],
  test: (options: Clause["options"]) => unknown,
): string {
  const all = clauses.flatMap(({ options, why }) => test(options) ? why : []);
  return [...new Set(all)].slice(0, 2).join("; ");
}

function levelLines(clauses: readonly Clause[], base: readonly Clause[]) {
  const { setup = {}, blocks = [], ...others } = optionsOf(clauses, base);
  const why = reasonsOf.bind(null, clauses);
  const section = (key: string, lines: string[]) =>
    lines.length > 0 ? [key, ...indented(lines)] : [];
  const options = Object.entries(others).flatMap(([name, value]) =>
    linesOf(`${name}: `, value, why((each) => name in each))
  );
  const scripts = Object.entries(setup).flatMap(([name, script]) =>
    linesOf(`${flow(name)}: `, script, why((each) => each.setup?.[name]))
  );
  const rules = blocks.flatMap((rule) => {
    const note = why((each) => each.blocks?.some((one) => isPartOf(one, rule)));
    return linesOf("- ", rule, note);
  });
  return options.concat(section("setup:", scripts), section("blocks:", rules));
}

/** A short override stands on one line. */
function overrideLines({ files, offers }: Placement, base: readonly Clause[]) {
  const whole = { files, ...optionsOf(offers, base) };
  if (flow(whole).length < WIDTH) {
    return linesOf("- ", whole, reasonsOf(offers, Boolean));
  }
  const [first, ...rest] = linesOf("files: ", files);
  return [`- ${first}`, ...indented([...rest, ...levelLines(offers, base)])];
}

/** The overrides stand in the order of their last placements, so that the last placement of all wins. */
export function configText(
  base: readonly Clause[],
  placements: readonly Placement[],
): string {
  const levels = new Map<string | undefined, Placement>();
  for (const { files, offers } of [{ offers: base }, ...placements]) {
    const key = files?.join("\0");
    const earlier = levels.get(key)?.offers ?? [];
    levels.delete(key);
    levels.set(key, { files, offers: [...earlier, ...offers] });
  }
  const top = levels.get(undefined)!.offers;
  // An override's setup takes the place of the project's, so it repeats that.
  const setups = top.map(({ why, options: { setup } }) => ({
    why,
    options: { setup },
  }));
  const overrides = [...levels.values()]
    .filter(({ files, offers }) => files && offers.length > 0)
    .flatMap((level) => overrideLines(level, [...base, ...setups]));
  return [
    HEAD,
    ...levelLines(top, base),
    ...overrides.length > 0 ? ["overrides:", ...indented(overrides)] : [],
  ].map((line) => `${line}\n`).join("");
}
