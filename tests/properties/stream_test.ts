import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openSession } from "../../mod.ts";
import { randomMarker } from "../../src/core/os/scratch.ts";
import { MarkScanner } from "../../src/core/session/marks.ts";
import { holds, textOf } from "../support/properties.ts";
import { Sandbox } from "../support/sandbox.ts";

const MARKER = "rehearse0123456789abcdef0123";
const LOOKALIKE = `${randomMarker()} 0\n`;
const output = textOf([
  "a",
  "\n",
  "\r",
  " ",
  "é",
  "😀",
  "\ufeff",
  "\0",
  "r",
  "rehearse0123",
  LOOKALIKE,
], 20);

Deno.test("any split of the stream gives the same outputs and answers", async () => {
  const exchanges = fc.array(fc.tuple(output, fc.nat(255).map(String)));
  await holds(
    fc.property(
      exchanges,
      output,
      fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }),
      (sent, tail, sizes) => {
        const bytes = new TextEncoder().encode(
          sent.map(([text, status]) => `${text}${MARKER} ${status}\n`).join(
            "",
          ) + tail,
        );
        const received = [];
        let text = "";
        const scanner = new MarkScanner(
          MARKER,
          (more) => text += more,
          (answer) => {
            received.push([text, answer]);
            text = "";
          },
        );
        for (let at = 0, n = 0; at < bytes.length; n++) {
          scanner.push(
            bytes.subarray(at, at += sizes[n % sizes.length]),
          );
        }
        scanner.end();
        assert.deepEqual([received, text], [sent, tail]);
      },
    ),
    1000,
  );
});

for (
  const [adapter, command] of Object.entries({
    bash: "cat data",
    zsh: "cat data",
    sh: "cat data",
    python: "print(open('data', newline='').read(), end='')",
    psql: "\\! cat data",
  })
) {
  Deno.test(`${adapter}: any output comes back intact`, async () => {
    using box = new Sandbox();
    await using session = await openSession(adapter, { cwd: box.folder });
    await holds(
      fc.asyncProperty(
        output,
        fc.constantFrom(1, 1, 2000),
        async (text, repeats) => {
          box.write("data", text.repeat(repeats));
          assert.ok(
            (await session.run(command)).output === text.repeat(repeats),
          );
        },
      ),
      60,
    );
  });
}
