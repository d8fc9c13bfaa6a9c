import assert from "node:assert/strict";
import { Judge } from "../../src/core/judge/judge.ts";
import { THIS_MACHINE } from "../../src/core/os/host.ts";
import { requestFor } from "../../src/core/run/commands.ts";
import { startInterpreter } from "../../src/core/session/interpreter.ts";
import { documentOf } from "../support/reading.ts";
import { directive, fence, Sandbox } from "../support/sandbox.ts";

const SHOWN = "only-the-page-says-so";
const pasted = (adapter, ...lines) =>
  directive(`paste=${adapter}`) + fence("", ...lines);

const PAGE = [
  fence("console", "$ true", SHOWN),
  fence("pycon", ">>> 1", `SyntaxError: ${SHOWN}`),
  fence("js", "> 1", `Uncaught SyntaxError: ${SHOWN}`),
  fence("", "irb(main):001:0> 1", `=> ${SHOWN}`),
  fence("", "In [1]: 1", `Out[1]: ${SHOWN}`),
  fence("", "db=# SELECT 1;", SHOWN),
  fence("", "sqlite> SELECT 1;", `| ${SHOWN} |`, "|---|", `| '${SHOWN}' |`),
  pasted("bash", `true # => ${SHOWN}`),
  pasted("python", "def f():", `  1 #> ${SHOWN}`, "print(1)", `"${SHOWN}"`),
  pasted(
    "node",
    "function f() {",
    `  1 //=> ${SHOWN}`,
    "}",
    `f() /* => ${SHOWN} */`,
  ),
  pasted("irb", `1 # => ${SHOWN}`),
  pasted("ipython", `1 # => ${SHOWN}`),
  pasted("psql", `SELECT 1; -- => ${SHOWN}`),
  pasted("sqlite3", `SELECT 1; -- => ${SHOWN}`),
].join("\n");

Deno.test("no driver on pipes can reach the output that its page shows", async () => {
  const { steps } = documentOf(PAGE, {
    use: ["node", "irb", "ipython", "sqlite3"],
  });
  const showing = steps.filter(({ expected }) => `${expected}`.includes(SHOWN));
  assert.equal(showing.length, 16);
  const seen = [];
  const spy = ({ env }) => ({
    argv: ["cat"],
    env,
    *greet() {},
    // deno-lint-ignore require-yield
    *ask(request) {
      seen.push(request);
      return { output: "", exitCode: 0 };
    },
    canQueue: (request) => seen.push(request) > 0,
  });
  using box = new Sandbox();
  const interpreter = await startInterpreter({ name: "spy", driver: spy }, {
    cwd: box.folder,
    env: Deno.env.toObject(),
    host: THIS_MACHINE,
  });
  // On a page with a terminal too, some interpreters stay on pipes.
  const pool = { judge: new Judge(), hasTerminal: true };
  const requests = steps.map((step) => requestFor(step, pool));
  await Promise.all([
    ...requests.map(interpreter.run),
    Array.fromAsync(interpreter.runAll(requests)),
  ]);
  await interpreter.close();
  assert.equal(seen.length, 3 * steps.length);
  assert.doesNotMatch(JSON.stringify(seen), RegExp(SHOWN));
  assert.ok(seen.every(({ matches }) => matches === undefined));
});
