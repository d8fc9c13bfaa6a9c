/** How a page is read under offers, without running it. Pure. */
import { compileRule } from "../../core/config/rules.ts";
import { listOf } from "../../core/config/settings.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import { ifOurs } from "../../core/model/errors.ts";
import { readSteps } from "../../core/read/read.ts";
import { isExample, type Step } from "../../core/read/steps.ts";
import type { Clause, Offer } from "./offer.ts";
import { type Page, type Sample, sampleOf } from "./page.ts";

/** The rules of these clauses in the config's order. A later rule wins, so a block that may be both output and a file is a file. */
export function rulesIn(clauses: readonly Pick<Clause, "options">[]) {
  const rankOf = ({ file, output, paste }: BlockRule) =>
    [output, file, paste, true].findIndex(Boolean);
  return clauses.flatMap(({ options }) => options.blocks ?? [])
    .sort((a, b) => rankOf(a) - rankOf(b));
}

function stepsOf(
  { document }: Page,
  groups: Page["groups"],
  given: readonly BlockRule[],
  use: readonly string[] = [],
): readonly Step[] {
  const rules = given.map((rule) => compileRule(rule, ""))
    .concat(document.rules ?? []);
  const adapters = new Map(document.adapters);
  for (const name of use) {
    adapters.set(name, { ...adapters.get(name)!, isOptIn: false });
  }
  try {
    return readSteps(groups, { ...document, rules, adapters }).steps;
  } catch (error) {
    return ifOurs(() => [])(error);
  }
}

/** The steps that one block would have under a directive. */
export function blockUnder(page: Page, { block }: Sample, rule: BlockRule) {
  return stepsOf(page, [{ blocks: [block] }], [rule]);
}

/** The latest reading of each document, which most trials share. */
const readings = new WeakMap<object, { key: string; steps: readonly Step[] }>();

/** The steps that the whole page would have under these offers. */
export function pageUnder(
  page: Page,
  offers: readonly Pick<Clause, "options">[],
): readonly Step[] {
  const rules = rulesIn(offers);
  const use = offers.flatMap(({ options }) => listOf(options.use));
  if (rules.length + use.length === 0) return page.document.steps;
  const key = JSON.stringify([rules, use]);
  if (readings.get(page.document)?.key !== key) {
    const steps = stepsOf(page, page.groups, rules, use);
    readings.set(page.document, { key, steps });
  }
  return readings.get(page.document)!.steps;
}

/** Some pages, and the offers that they have. */
export interface Assignment {
  readonly pages: readonly Page[];
  readonly offers: readonly Offer[];
}

export type PageSteps = { page: Page; steps: readonly Step[] };

/** The pages that have an example under their offers. */
export function documentsIn(assignments: readonly Assignment[]): PageSteps[] {
  return assignments.flatMap(({ pages, offers }) =>
    pages.map((page) => ({ page, steps: pageUnder(page, offers) }))
  ).filter(({ steps }) => steps.some(isExample));
}

/** Whether an offer could change anything on a page that has these offers. */
export function affects(
  { options: { blocks = [], setup = {}, use, ...others } }: Clause,
  page: Page,
  offers: readonly Clause[],
): boolean {
  const steps = pageUnder(page, offers);
  const selects = (written: BlockRule) => {
    const rule = compileRule(written, "");
    const holds = (sample?: Sample, command?: string) =>
      sample && rule.apply(sample.block, sample, command);
    return rule.isForCommands
      ? steps.some((step) => holds(sampleOf(page, step), step.text))
      : [...page.samples.values()].some((sample) => holds(sample));
  };
  return use !== undefined || blocks.some(selects) ||
    steps.some(({ adapter }) => adapter && adapter.name in setup) ||
    (Object.keys(others).length > 0 && steps.some(isExample));
}
