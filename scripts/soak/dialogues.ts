/** The tests of typed answers, again and again. They hold right pages, wrong pages and fixes. */
import { repeat } from "./repeat.ts";

const RUNS = 20;

export async function dialogues(): Promise<string> {
  await repeat(RUNS, "tests/e2e/terminal_cases_test.ts", "dialogue");
  await repeat(RUNS, "tests/scenarios/terminal_test.ts", "terminal");
  return `the dialogues got the right verdict ${RUNS} times each`;
}
