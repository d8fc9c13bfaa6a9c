/** The tests of async JavaScript, again and again. They hold right pages, wrong pages and fixes. */
import { repeat } from "./repeat.ts";

const RUNS = 50;

export async function promises(): Promise<string> {
  await repeat(
    RUNS,
    "tests/scenarios/javascript_test.ts",
    "javascript/async/",
  );
  return `the async cases got the right verdict ${RUNS} times each`;
}
