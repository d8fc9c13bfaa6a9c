import { matchInOrder } from "../../src/core/match/ordered.ts";
import {
  type Key,
  OPTIONAL,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { lineTest, patternOf } from "../../src/core/match/wildcards.ts";

export function textsOf(keys: readonly Key[]): string[] {
  const texts = keys.filter((key) => typeof key === "string");
  return texts.slice(0, texts.findLastIndex((text) => text !== "") + 1);
}

/** Lets the page leave out the value that the REPL echoes, from line `start` of the output on. */
export function withOptionalEcho(keys: Sides<Key>, start: number): Sides<Key> {
  if (start === -1) return keys;
  const shown = textsOf(keys.expected);
  const printed = textsOf(keys.actual.slice(0, start));
  // A wrong echo is not left out, so that a fix corrects it.
  const isLeftOut = matchInOrder(shown.map(patternOf), printed) ||
    (shown.length <= printed.length &&
      !lineTest(shown.at(-1) ?? "")(textsOf(keys.actual).at(-1) ?? ""));
  return isLeftOut
    ? { ...keys, actual: [...keys.actual].fill(OPTIONAL, start) }
    : keys;
}
