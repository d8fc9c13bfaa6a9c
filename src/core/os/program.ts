import { resolve } from "node:path";
import {
  type Ending,
  GRACE_MS,
  LONGEST_TIMER_MS,
  OutputBuffer,
} from "../model/ending.ts";
import type { Stop } from "../model/problem.ts";
import type { Environment } from "./environment.ts";
import { statOf } from "./text_file.ts";
import { type ProcessOptions, startOnPipes } from "./transport.ts";
import { within } from "./wait.ts";

export function isExecutable(path: string): boolean {
  const { isFile = false, mode } = statOf(path) ?? {};
  return isFile && ((mode ?? 0) & 0o111) !== 0;
}

/** Finds a program as a shell in `cwd` would. */
export function findProgram(
  name: string,
  env: Environment,
  cwd = ".",
): string | undefined {
  const folders = name.includes("/")
    ? [""]
    : (env.PATH ?? "/usr/bin:/bin").split(":");
  for (const folder of folders) {
    const path = resolve(cwd, folder, name);
    if (isExecutable(path)) return path;
  }
}

export interface ProgramOptions extends ProcessOptions {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

/** Runs one program to its end, with empty input and the limits that a command has. */
export async function runProgram(
  argv: readonly string[],
  { timeoutMs, signal, ...place }: ProgramOptions,
): Promise<Ending> {
  const startedAt = performance.now();
  const decoder = new TextDecoder();
  const output = new OutputBuffer();
  const limit = Promise.withResolvers<Stop>();
  const process = startOnPipes(argv, place, (bytes) => {
    output.add(decoder.decode(bytes, { stream: true }));
    if (output.overflowed) limit.resolve({ kind: "output-limit" });
  });
  process.endInput();
  const timer = setTimeout(
    () => limit.resolve({ kind: "timeout", ms: timeoutMs }),
    Math.min(timeoutMs, LONGEST_TIMER_MS),
  );
  const onAbort = () => limit.resolve({ kind: "interrupted" });
  signal?.addEventListener("abort", onAbort);
  const first = await Promise.race([process.exited, limit.promise]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", onAbort);
  const problem = typeof first === "number" ? undefined : first;
  if (problem) {
    process.signal("SIGINT");
    if (!await within(GRACE_MS, process.exited)) process.signal("SIGKILL");
  }
  return {
    kind: problem ? "timed-out" : "finished",
    exitCode: await process.exited,
    output: output.take(),
    problem,
    durationMs: performance.now() - startedAt,
    ended: false,
  };
}

/** A helper program's exit and merged output; it rejects only if it cannot be started. */
export async function runHelper(
  [program, ...args]: readonly string[],
  options: Deno.CommandOptions = {},
): Promise<{ success: boolean; output: string }> {
  const { success, stdout, stderr } = await new Deno.Command(program, {
    args,
    stdin: "null",
    ...options,
  }).output();
  const decoder = new TextDecoder();
  const output = decoder.decode(stdout) + decoder.decode(stderr);
  return { success, output: output.trim() };
}
