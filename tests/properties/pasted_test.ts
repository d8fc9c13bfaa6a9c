// A pasted block is the file that a reader would save, so the real interpreter is the oracle.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { realPython } from "../support/python.ts";
import { fence, Sandbox } from "../support/sandbox.ts";

const SEED = Number(Deno.env.get("FUZZ_SEED") ?? 1);
const BLOCKS = 16 * Number(Deno.env.get("FUZZ_SCALE") ?? 1);

// No command here fails and goes on, since that fails a pasted block on purpose.
const SHELL = {
  tag: "sh",
  opening: "n=1; note() { echo $1 >>log; }",
  steps: [
    'echo "n is $n"',
    "n=$((n + 1)); note $n",
    "cat <<EOF\n  $n, 'quoted'\n\n# no comment\nEOF",
    "printf 'no break '",
    "echo 'wow!x' \"!!\" # a comment",
    'for word in a b; do\n  echo "$word"\n\n  note $word\ndone',
    '(exit 0); echo "inner $(exit 0)"',
    "echo piped | (read -r line; note $line; exit 0; note never)",
    "trap 'echo \"bye $?\"; note trap' EXIT",
    "trap 'note last; exit 0' EXIT",
    "set -eu",
    "[ -e absent ] && exit 9",
    "note job &\nwait",
    "set -- one two; shift; echo $1",
  ],
  endings: [
    "exit",
    "exit 3",
    "[ -n yes ] && exit 0",
    "leave() { for i in 1 2; do echo leaving >&2; exit 0; done; }\nleave",
    'eval "if true; then exit 4; fi"; note after',
    ': "${NO_SUCH_VARIABLE:?}"',
    "set -u\nnote $no_such_variable",
    "set -e\nfalse",
    "if then",
    "exec echo replaced",
  ],
  closing: "note end",
};

const PYTHON = {
  tag: "python",
  opening: `"""The docstring."""
from __future__ import annotations
import atexit, os, sys, threading, time
def note(text):
    with open("log", "a") as log:
        log.write(f"{text}\\n")
n = 1  #> 1`,
  steps: [
    "print('n is', n)",
    "n += 1; note(n)",
    "pass\n'no docstring'\nprint(__doc__, __name__)",
    "print(os.path.basename(__file__), sys.argv)",
    "def twice(x):\n    print(x)\n\n    return 2 * x\nnote(twice(n))",
    "for word in 'ab':\n    size = len(word)  #> ...\n    print(word)\n    if size: break",
    "text = (\n    'a b'\n    .upper()  #> 'A B'\n    .split()\n)\nprint(text)",
    "try:\n    sys.exit(5)\nexcept SystemExit as stop:\n    print(stop.code)",
    "atexit.register(lambda: (print('bye'), note('bye')))",
    "class Box:\n    'A box.'\n    size = 3  #> 3\nprint(Box.size, Box.__doc__)",
    "os.system('echo child')",
    "if n:\n    os.system('echo inner')  #> inner",
  ],
  endings: [
    "sys.exit()",
    "sys.exit(3)",
    "raise SystemExit('a message')",
    "def leave():\n    try:\n        sys.exit(0)\n    finally:\n        note('finally')\nleave()",
    "assert n < 0",
    "if n: raise ValueError(n)",
    "return",
    "print 'old'",
    "threading.Timer(0.2, note, ['late']).start()",
    "import asyncio\nloop = asyncio.new_event_loop()\nloop.run_until_complete(loop.create_task(asyncio.sleep(0)))",
    "import multiprocessing\nmultiprocessing.get_context('fork').Process(target=lambda: time.sleep(0.2) or print('late')).start()",
  ],
  closing: "note('end')",
};

/** Each ending is tried, amid steps that are drawn at random. */
async function blocksOf({ opening, steps, endings, closing }) {
  const some = fc.array(fc.constantFrom(...steps), { maxLength: 4 });
  const drawn = await fc.sample(fc.tuple(some, some), {
    seed: SEED,
    numRuns: BLOCKS,
  });
  return drawn
    .map((
      [above, below],
      at,
    ) =>
      [
        opening,
        ...above,
        endings[at % (endings.length + 4)] ?? "",
        ...below,
        closing,
      ]
        .join("\n")
    );
}

const logIn = (box, folder) =>
  box.has(`${folder}/log`) ? box.read(`${folder}/log`) : "";

async function assertAgrees(language, program, args) {
  const blocks = await blocksOf(language);
  using box = new Sandbox({
    "rehearse.yaml": `blocks: [{ tag: ${language.tag}, paste: true }]`,
  });
  const files = [];
  for (const [at, block] of blocks.entries()) {
    box.write(`file${at}/block.py`, `${block}\n`);
    const file = await box.exec(
      ["/bin/sh", "-c", 'exec "$0" block.py 2>&1', program],
      { cwd: `file${at}`, env: { PYTHONUNBUFFERED: "1" } },
    );
    files.push(file);
    // A shell's own message names the file.
    const shown = file.stdout.replace(/block\.py:.*/, "...").trimEnd();
    const output = file.code === 0 ? fence("output", shown) : "";
    box.write(`page${at}/page.md`, `${fence(language.tag, block)}\n${output}`);
  }
  const pages = blocks.map((_, at) => `page${at}/page.md`);
  const report = await box.check(["--workdir", "here", ...args, ...pages]);
  for (const [at, block] of blocks.entries()) {
    const { commands } = report.files.find(({ path }) => path === pages[at]);
    const context = `${block}\n\n${files[at].stdout}\n${
      JSON.stringify(commands.filter(({ status }) => status !== "passed"))
    }`;
    assert.equal(logIn(box, `page${at}`), logIn(box, `file${at}`), context);
    const failure = commands.find(({ status }) => /failed|error/.test(status));
    // A block that ends well has printed what the file did, or its output block would fail.
    assert.equal(failure === undefined, files[at].code === 0, context);
  }
}

for (const shell of ["bash", "zsh", "sh"]) {
  Deno.test(`a pasted block has the output, effects and ending of ${shell} FILE`, () =>
    assertAgrees(SHELL, shell, ["--shell", shell]));

  Deno.test(`${shell}: a fatal error in its first statement ends a pasted block`, async () => {
    const block = fence("sh", ': "${NO_SUCH_VARIABLE:?}"\ntouch ran');
    using box = new Sandbox({
      "page.md": `<!-- rehearse: paste -->\n${block}`,
    });
    const report = await box.check([
      "--workdir",
      "here",
      "--shell",
      shell,
      "page.md",
    ]);
    assert.equal(report.files[0].commands[1].status, "skipped");
    assert.equal(box.has("ran"), false);
  });
}

Deno.test("a pasted block has the output, effects and ending of python FILE", () =>
  assertAgrees(PYTHON, realPython(), []));
