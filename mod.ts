/**
 * Checks the examples in a project's docs, and drives live interpreters.
 *
 * ```ts
 * import { check, openSession } from "@rehearse/rehearse";
 *
 * await using shell = await openSession("bash");
 * const { output, exitCode } = await shell.run("ls");
 * const report = await check(["README.md"]);
 * ```
 *
 * @module
 */

export type { Adapter, Replacement } from "./src/core/model/adapter.ts";
export { check, type CheckOptions } from "./src/app/check.ts";
export type {
  CommandReport,
  FileReport,
  Report,
  Summary,
  Unread,
  Warning,
} from "./src/core/model/report_data.ts";
export type {
  DocumentOptions,
  Options,
  Override,
} from "./src/core/model/options.ts";
export type { BlockOptions, BlockRule } from "./src/core/model/block_rule.ts";
export type { RunResult } from "./src/core/model/ending.ts";
export {
  openSession,
  type RunOptions,
  type Session,
  type SessionOptions,
} from "./src/app/open_session.ts";
