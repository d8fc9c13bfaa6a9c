import { rulesOf } from "../core/config/rules.ts";
import type { Document } from "../core/read/read.ts";
import type { Project } from "./project.ts";

/** Follows which rules select a block, to tell of those that never do. */
export class RuleUse {
  readonly #unused: Set<string>;

  constructor(project: Project) {
    // In a run over some files only, the others may need the rule.
    this.#unused = new Set(
      project.isWhole
        ? project.layers.flatMap(rulesOf).map(({ place }) => place)
        : [],
    );
  }

  add({ path, rules = [], usedRules }: Document): void {
    for (const { place } of rules) {
      if (place.startsWith(`${path}:`)) this.#unused.add(place);
    }
    for (const place of usedRules) this.#unused.delete(place);
  }

  get notices(): string[] {
    return [...this.#unused].map((place) =>
      `${place}: this rule selects no block`
    );
  }
}
