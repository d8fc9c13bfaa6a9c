/** A pasted block must print, do and end as `node FILE` does. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NEW_NODE } from "../../scripts/prerequisites.ts";
import { binOf } from "../support/cases.ts";
import { samples } from "../support/formats.ts";
import { fence, Sandbox } from "../support/sandbox.ts";

const BLOCKS = 24;

/** Each gives statements that use the number `n` in their names. `note` prints, and writes to a file. */
const PLAIN = [
  (n) => `note(${n});`,
  (n) => `note(typeof path, typeof fs, typeof this, ${n});`,
  (n) => `note(later${n}());\nfunction later${n}() { return typeof this }`,
  (n) => `note(v${n});\nvar v${n} = ${n};\nnote(v${n});`,
  (n) => `try { c${n} } catch (e) { note(e.name) }\nconst c${n} = 1;`,
  (n) => `try { loose${n} = 1 } catch (e) { note(e.name) }`,
  (n) =>
    `let l${n} = 0;\nconst up${n} = () => ++l${n};\nup${n}(); note(l${n});`,
  (n) =>
    `const { a${n}, ...r${n} } = { a${n}: 1, b: 2 }; //=> {a${n}: 1, b: 2}`,
  (n) => `class K${n} { static s = note('static') }`,
  (n) => `for (const i of [1, 2]) {\n  i * ${n}; //=> ${n}\n  //=> ${2 * n}\n}`,
  (n) => `function f${n}() {\n  return ${n}; //=> ${n}\n}\nnote(f${n}());`,
  (n) => `[${n}]\n  .map((x) => -x) //=> [-${n}]\n  .forEach((x) => note(x));`,
  (n) => `note(null?.a //=> undefined\n  .b, ${n});`,
  (n) => `${n} + 0; //=> ${n}`,
  (n) => `setTimeout(() => note('timer', ${n}), 20);`,
  (n) => `process.on('exit', (code) => note('exit', code, ${n}));`,
];
const QUEUED = [
  (n) => `Promise.resolve().then(() => note('promise', ${n}));`,
  (n) => `process.nextTick(() => note('tick', ${n}));`,
  (n) => `(async () => { await 0; note(${n}); await 0; note(-${n}) })();`,
  (n) => `process.once('beforeExit', () => note('idle', ${n}));`,
];
const AWAITING = [
  (n) => `await null;\nnote('awaited', ${n});`,
  (n) => `await Promise.resolve(${n}); //=> ${n}`,
  () => `note(typeof import.meta.resolve, import.meta.main);`,
];
const USING = [
  (n) => `using u${n} = { [Symbol.dispose]() { note('disposed', ${n}) } };`,
];
const ENDINGS = [
  () => `throw new Error('guard');`,
  (n) => `const x${n} = missing();`,
  () => `process.exit(0);`,
  () => `process.exitCode = 3;`,
  () => `try { process.exit(2) } finally { note('finally') }`,
  () => `setTimeout(() => process.exit(0), 20);`,
  () => `setTimeout(() => { throw new Error('late') }, 20);`,
];

function blocks(isNew) {
  const some = (...kinds) =>
    fc.array(fc.constantFrom(...kinds.flat()), { minLength: 2, maxLength: 6 });
  const sync = [...PLAIN, ...isNew ? USING : []];
  // Only the end of the process would stop a promise, so none is under way in a block that ends early.
  const early = fc.tuple(some(sync), fc.constantFrom(...ENDINGS), some(sync));
  return fc.oneof(
    fc.tuple(
      fc.constant("cjs"),
      some(sync, QUEUED, [() => "if (note) return;"]),
    ),
    fc.tuple(fc.constant("mjs"), some(sync, QUEUED, AWAITING)),
    fc.tuple(fc.constantFrom("cjs", "mjs"), early.map((parts) => parts.flat())),
  );
}

function sourceOf([tag, statements]) {
  return [
    tag === "mjs"
      ? "import { appendFileSync } from 'node:fs';"
      : "const { appendFileSync } = require('node:fs');",
    "function note(...words) {",
    "  console.log('>', ...words);",
    "  appendFileSync(`${process.env.NOTES}.${ID}`, `${words}\\n`);",
    "}",
    ...statements.map((statement, at) => statement(at + 1)),
    "void 0;",
  ].join("\n");
}

const notesIn = (text = "") => text.match(/^> .*/gm) ?? [];

async function assertSameAsFiles(isNew) {
  using box = new Sandbox({
    "rehearse.yaml": "blocks: [{ tag: [cjs, mjs], paste: node }]\n",
  });
  const PATH = [...isNew ? [binOf(NEW_NODE)] : [], Deno.env.get("PATH")];
  const envFor = (side) => ({ PATH: PATH.join(":"), NOTES: box.path(side) });
  const drawn = await samples(blocks(isNew), BLOCKS);
  const sources = drawn.map((
    block,
    id,
  ) => [block[0], sourceOf(block).replace("${ID}", id)]);
  for (const [id, [tag, source]] of sources.entries()) {
    box.write(`${id}.${tag}`, source);
    box.write(`${id}.md`, fence(tag, source));
    for (const side of ["file", "page"]) box.write(`${side}.${id}`, "");
  }
  const { files } = await box.check(
    ["--workdir", "here", ...sources.map((_, id) => `${id}.md`)],
    { env: envFor("page") },
  );
  assert.ok(files.length >= BLOCKS);
  for (const [id, [tag, source]] of sources.entries()) {
    const { commands } = files.find(({ path }) => path === `${id}.md`);
    const real = await box.exec(["node", `${id}.${tag}`], {
      env: envFor("file"),
    });
    const summary = (side, printed, hasFailed) => ({
      source,
      printed,
      effects: box.read(`${side}.${id}`),
      hasFailed,
    });
    // What a block prints on its way out, after the statement that failed, belongs to no command.
    const printed = commands.flatMap(({ actual }) => notesIn(actual));
    const isCut = commands.some(({ status }) => status === "skipped") &&
      real.code !== 0;
    const wanted = notesIn(real.stdout).filter((line) =>
      !isCut || printed.includes(line) || !/exit|disposed/.test(line)
    );
    assert.deepEqual(
      summary(
        "page",
        printed,
        commands.some(({ status }) => /failed|error/.test(status)),
      ),
      summary("file", wanted, real.code !== 0),
    );
  }
}

Deno.test("a pasted block behaves as a file", () => assertSameAsFiles(false));
Deno.test("the same on a new node", () => assertSameAsFiles(true));
