/** How a page is read under offers, without running it. Pure. */
import { compileRule } from "../../core/config/rules.ts";
import { listOf } from "../../core/config/settings.ts";
import type { BlockRule } from "../../core/model/block_rule.ts";
import { ifOurs } from "../../core/model/errors.ts";
import { readSteps } from "../../core/read/read.ts";
import { isExample, type Step } from "../../core/read/steps.ts";
import type { Offer } from "./offer.ts";
import { type Page, type Sample, sampleOf } from "./page.ts";

/** A later rule wins, so a block that may be both output and a file is a file. */
export function rankOf({ file, output, paste }: BlockRule): number {
  return [output, file, paste, true].findIndex(Boolean);
}

function stepsOf(
  { document }: Page,
  groups: Page["groups"],
  given: readonly BlockRule[],
  use: readonly string[] = [],
): readonly Step[] {
  const rules = given.toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((rule) => compileRule(rule, "")).concat(document.rules ?? []);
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
export function blockUnder(
  page: Page,
  { block }: Sample,
  directive: BlockRule,
): readonly Step[] {
  return stepsOf(page, [{ blocks: [block] }], [directive]);
}

/** The latest reading of each document, which most trials share. */
const readings = new WeakMap<object, { key: string; steps: readonly Step[] }>();

/** The steps that the whole page would have under these offers. */
export function pageUnder(
  page: Page,
  offers: readonly Pick<Offer, "options">[],
): readonly Step[] {
  const rules = offers.flatMap(({ options }) => options.blocks ?? []);
  const use = offers.flatMap(({ options }) => listOf(options.use));
  if (rules.length + use.length === 0) return page.document.steps;
  const key = JSON.stringify([rules, use]);
  const known = readings.get(page.document);
  if (known?.key === key) return known.steps;
  const steps = stepsOf(page, page.groups, rules, use);
  readings.set(page.document, { key, steps });
  return steps;
}

/** Whether an offer could change anything on a page that has these steps. */
export function affects(
  { options: { blocks = [], setup = {}, use, ...others } }: Offer,
  page: Page,
  steps: readonly Step[],
): boolean {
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
