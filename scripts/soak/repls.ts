/** The sessions of REPLs that have no sentinel, again and again. They hold right pages, wrong pages and fixes. */
import { repeat } from "./repeat.ts";

const RUNS = 10;

export async function repls(): Promise<string> {
  await repeat(RUNS, "tests/scenarios/any_repl_test.ts", "any-repl");
  return `the REPLs' sessions got the right verdict ${RUNS} times each`;
}
