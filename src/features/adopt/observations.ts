/** Makes the baseline from several runs under one config. Pure. */
import type { CommandResult, FileResult } from "../../report/results.ts";
import type { Entry } from "../baseline/entry.ts";

/** Each way in which one command has failed. It is flaky if it also passed, or printed something else, which no fix could record. */
function entriesOf(results: CommandResult[], isUnsteady: boolean): Entry[] {
  const outputs = results.flatMap(({ baselineMatch, actual }) =>
    baselineMatch?.own.kind === "output" ? actual : []
  );
  const isFlaky = new Set(outputs).size > 1 ||
    results.some(({ status }) => status === "passed");
  const entries = results.flatMap(({ baselineMatch }): Entry | [] => {
    const { own } = baselineMatch ?? {};
    if (!own || !(own.kind || isUnsteady)) return [];
    const { kind = "output" } = own;
    const flaky = kind !== "blocked" &&
      (isFlaky || (isUnsteady && kind !== "timeout"));
    return { ...own, kind, ...flaky && { flaky } };
  });
  const byText = new Map(entries.map((one) => [JSON.stringify(one), one]));
  return [...byText.values()];
}

/** The known failures of one page: what failed in any of its runs, and each command with an `unsteady` result, even if it has always passed. */
export function entriesFrom(
  runs: readonly Pick<FileResult, "commands">[],
  unsteady: ReadonlySet<CommandResult> = new Set(),
): Entry[] {
  // A setup may have several results on one line, and an entry excuses only one.
  const keyed = runs.flatMap(({ commands }) =>
    [...Map.groupBy(commands, ({ line, command }) => `${line}:${command}`)]
      .flatMap(([place, all]) =>
        all.map((result, at) => ({ key: `${at}:${place}`, result }))
      )
  );
  return [...Map.groupBy(keyed, ({ key }) => key).values()].flatMap((group) => {
    const results = group.map(({ result }) => result);
    return entriesOf(results, results.some((each) => unsteady.has(each)));
  });
}
