import assert from "node:assert/strict";
import { until } from "./processes.ts";
import { REHEARSE, Sandbox } from "./sandbox.ts";

/** A page's command that counts its runs, outside the project. */
export const COUNT = '$ echo "$REHEARSE_DOC_DIR" >> "$RUNS"';

/** rehearse --watch, in a folder of these files. */
export class Watching {
  box;
  child;
  output = "";
  #seen = 0;
  #reading;

  constructor(files, args = [], command = REHEARSE) {
    this.box = new Sandbox(files);
    this.box.write("../runs", "");
    this.child = this.box.spawn([
      "/bin/sh",
      "-c",
      'exec "$@" 2>&1',
      "sh",
      ...command,
      "--watch",
      ...args,
    ], {
      env: { RUNS: this.box.path("../runs") },
      stderr: "null",
    });
    this.#reading = (async () => {
      for await (
        const text of this.child.stdout.pipeThrough(new TextDecoderStream())
      ) this.output += text;
    })();
  }

  get runs() {
    return this.box.read("../runs").split("\n").length - 1;
  }

  /** The output up to the next match. */
  async next(pattern = /Waiting for a save.*\n/) {
    const from = this.#seen;
    await until(
      `${pattern} is printed`,
      () => pattern.test(this.output.slice(from)),
    )
      .catch((error) => assert.fail(`${error.message}:\n${this.output}`));
    const { index, 0: text } = pattern.exec(this.output.slice(from));
    return this.output.slice(from, this.#seen = from + index + text.length);
  }

  /** Saves as most editors do, by renaming a draft. */
  save(name, text) {
    this.box.write(`${name}.draft`, text);
    Deno.renameSync(this.box.path(`${name}.draft`), this.box.path(name));
  }

  edit(name, old, text) {
    assert.ok(this.box.read(name).includes(old));
    this.save(name, this.box.read(name).replace(old, () => text));
    return this.next();
  }

  async [Symbol.asyncDispose]() {
    this.child.kill("SIGINT");
    const { code } = await this.child.status;
    await this.#reading;
    const leftovers = this.box.leftovers();
    this.box[Symbol.dispose]();
    assert.deepEqual([code, leftovers], [130, []]);
  }
}
