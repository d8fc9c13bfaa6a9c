/** The tests of typed answers, again and again. They hold right pages, wrong pages and fixes. */
import { BINARY, DENO, run } from "../shell.ts";

const RUNS = 20;
const AT_ONCE = 4;

export async function dialogues(): Promise<string> {
  const argv = [
    DENO,
    "test",
    "-A",
    "--no-check",
    "--reporter=dot",
    "--filter=/^dialogue/",
    "tests/e2e/terminal_cases_test.ts",
  ];
  let started = 0;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    while (started++ < RUNS) {
      await run(argv, { env: { REHEARSE_UNDER_TEST: BINARY } });
    }
  }));
  return `the dialogues got the right verdict ${RUNS} times each`;
}
