import { BINARY, DENO, run } from "../shell.ts";

const AT_ONCE = 4;

/** Runs those of a file's tests whose names start with `prefix`, and fails if one ever does. */
export async function repeat(
  runs: number,
  file: string,
  prefix: string,
): Promise<void> {
  const argv = [
    DENO,
    "test",
    "-A",
    "--no-check",
    "--reporter=dot",
    `--filter=/^${prefix}/`,
    file,
  ];
  let started = 0;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    while (started++ < runs) {
      await run(argv, { env: { REHEARSE_UNDER_TEST: BINARY } });
    }
  }));
}
