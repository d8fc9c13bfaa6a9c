import assert from "node:assert/strict";
import * as fc from "fast-check";
import { blocksIn } from "../../src/core/model/blocks.ts";
import { splitSource } from "../../src/core/model/source.ts";

/** Seeded as `holds` is, for an oracle that takes all its cases in one process. */
export function samples(arbitrary, count) {
  return fc.sample(arbitrary, {
    seed: Number(Deno.env.get("FUZZ_SEED") ?? 1),
    numRuns: count * Number(Deno.env.get("FUZZ_SCALE") ?? 1),
  });
}

/** Runs a program that reads JSON and writes JSON. */
export async function oracle([program, ...args], input) {
  const child = new Deno.Command(program, {
    args,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const written = new Blob([JSON.stringify(input)]).stream().pipeTo(
    child.stdin,
  );
  const { success, stdout, stderr } = await child.output();
  assert.ok(success, new TextDecoder().decode(stderr));
  await written;
  return JSON.parse(new TextDecoder().decode(stdout));
}

export function scan(format, text) {
  return blocksIn(format.scan(splitSource(text), "page"));
}

export function codeIn(format, text) {
  return scan(format, text).filter(({ kind }) => kind === "code");
}

/** The text after these changes to one of its blocks, or the refusal. */
export function written(format, text, changes, index = 0) {
  const source = splitSource(text);
  const splices = format.write(codeIn(format, text)[index], changes, source);
  if ("refusal" in splices) return splices;
  const lines = [...source.lines];
  for (const { from, to, lines: added } of splices.toReversed()) {
    lines.splice(from, to - from, ...added);
  }
  return lines.join("\n");
}
