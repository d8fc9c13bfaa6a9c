import type {
  Dialogue,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import type { Scan } from "./scanner.ts";
import { returnsRows, statementsOf } from "./statements.ts";
import { findTables } from "./table.ts";

/** Statements that share a line are typed together, and each prints its table. */
function fromLastTable(output: string): string {
  const lines = output.split("\n");
  const tables = findTables(lines);
  return lines.slice(tables.length > 1 ? tables.at(-1)?.from : 0).join("\n");
}

/** Types a pasted block's statements one by one, up to the first that fails. Only the last shows its rows, and a Markdown table leaves out the others' notices too. */
export function* askInTurn(
  { text, mode, switches }: Pick<Request, "text" | "mode" | "switches">,
  scan: Scan,
  ask: (statement: string) => Dialogue<Reply>,
): Dialogue<Reply> {
  if (mode === undefined) return yield* ask(text);
  const statements = statementsOf(text, scan);
  let output = "";
  for (const [at, statement] of statements.entries()) {
    const reply = yield* ask(statement);
    if (!("exitCode" in reply) || reply.exitCode !== 0) {
      return { ...reply, output: output + reply.output };
    }
    const isLast = mode !== "script" && at === statements.length - 1;
    if (isLast && switches?.isMarkdown) output = "";
    if (isLast) output += fromLastTable(reply.output);
    else if (!returnsRows(statement, scan)) output += reply.output;
  }
  return { output, exitCode: 0 };
}

/** Parts a client's messages from its results. They come on one stream, which keeps their order. */
export function splitErrors(reply: Reply, message: RegExp): Reply {
  return {
    ...reply,
    output: reply.output.replace(message, ""),
    errors: reply.output.match(message)?.join("") ?? "",
  };
}
