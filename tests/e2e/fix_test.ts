import assert from "node:assert/strict";
import {
  checkPage,
  directive,
  fence,
  HERE,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const python = (...lines) => fence("pycon", ...lines);
const psql = (...lines) => fence("psql", ...lines);
const TRACEBACK = ["Traceback (most recent call last):", "  ..."];
const STALE = shell("$ echo new", "old");
const FRESH = shell("$ echo new", "new");
const quoted = (page) =>
  `> - item\n>\n${page.replace(/^(?=.)/gm, ">   ").replace(/^$(?=\n)/gm, ">")}`;

for (
  const [what, before, after, args = []] of [
    [
      "keeps wildcards, comments and separators",
      shell(
        "$ seq 11 15",
        "1...",
        "wrong",
        "...",
        "15",
        "",
        "# Next",
        "$ true",
      ),
      shell("$ seq 11 15", "1...", "12", "...", "15", "", "# Next", "$ true"),
    ],
    [
      "gives new lines the block's prefix, with no trailing spaces or escape codes",
      quoted(shell("$ printf '\\033[1ma  \\033[0m\\n\\nb'")),
      quoted(shell("$ printf '\\033[1ma  \\033[0m\\n\\nb'", "a", "", "b")),
    ],
    [
      "keeps CRLF, a byte-order mark and a missing final newline",
      `\ufeff${STALE.trimEnd().replaceAll("\n", "\r\n")}`,
      `\ufeff${FRESH.trimEnd().replaceAll("\n", "\r\n")}`,
    ],
    [
      "keeps the wildcards of a line that it replaces",
      shell('$ echo "pid $$ took 5 items"', "pid ... took 4 items"),
      shell('$ echo "pid $$ took 5 items"', "pid ... took 5 items"),
    ],
    [
      "lengthens the fence",
      shell("$ echo '```'"),
      "````console\n$ echo '```'\n```\n````\n",
    ],
    ["updates [N]", shell("$ (exit 4)", "[3]"), shell("$ (exit 4)", "[4]")],
    ["removes [N] after a success", shell("$ true", "[3]"), shell("$ true"), [
      "--force",
    ]],
    [
      "adds no [N] of its own",
      shell("$ echo a; false"),
      shell("$ echo a; false", "a"),
      ["--force"],
    ],
    ["adds [N] in strict mode", shell("$ false"), shell("$ false", "[1]"), [
      "--force",
      "--exit-codes=strict",
    ]],
    [
      "adds no job notice",
      shell("$ true & echo a", "b"),
      shell("$ true & echo a", "a"),
    ],
    [
      "elides the frames of a new traceback",
      python(">>> {}['a']"),
      python(">>> {}['a']", ...TRACEBACK, "KeyError: 'a'"),
      ["--force"],
    ],
    [
      "updates a failure that the page shows",
      python(">>> {}['a']", ...TRACEBACK, "KeyError: 'b'"),
      python(">>> {}['a']", ...TRACEBACK, "KeyError: 'a'"),
    ],
    [
      "keeps a table aligned, and its footer left out",
      psql(
        "db=# VALUES ('a', 1), ('much longer', 2);",
        " column1 | column2",
        "---------+---------",
        " a       |       1",
        " b       |       2",
      ),
      psql(
        "db=# VALUES ('a', 1), ('much longer', 2);",
        "   column1   | column2",
        "-------------+---------",
        " a           |       1",
        " much longer |       2",
      ),
    ],
  ]
) {
  Deno.test(`--fix ${what}`, async () => {
    const { code, page } = await checkPage(before, ["--fix", ...args]);
    assert.equal(page, after);
    assert.equal(code, 0);
  });
}

for (
  const [what, page, args, reason] of [
    [
      "a failure",
      shell("$ echo a; false", "b"),
      [],
      /command failed; take it with --review or --force/,
    ],
    [
      "a success where the page shows a failure",
      shell("$ echo a", "b", "[3]"),
      [],
      /it succeeds/,
    ],
    [
      "a missing program",
      shell("$ no-such-tool", "usage", "[2]"),
      [],
      /missing program/,
    ],
    [
      "a NameError",
      python(">>> absent", ...TRACEBACK, "KeyError: 1"),
      [],
      /name is missing/,
    ],
    [
      "a missing table",
      psql("db=# TABLE absent;", "ERROR:  other"),
      [],
      /missing table/,
    ],
    ["output that looks like a prompt", shell("$ echo '$ touch x'"), [
      "--force",
    ], /read as a prompt/],
    [
      "output that looks like input",
      python(">>> print('... 1')"),
      ["--force"],
      /read as/,
    ],
    [
      "the loss of typed input",
      shell("$ python3 </dev/null", ">>> 1 + 1", "2"),
      [],
      /typed input/,
    ],
    [
      "an error in a pipeline",
      shell("$ git -C / nonsense 2>&1 | sed 's/^/fatal: /'", "good"),
      [],
      /error message/,
    ],
    [
      "a timeout",
      shell("$ echo a; sleep 100"),
      ["--force", "--timeout=1"],
      /timed out/,
    ],
    [
      "a dead interpreter",
      shell("$ echo a; exit 3", "$ echo b"),
      ["--force"],
      /ended/,
    ],
    [
      "the temporary folder's name",
      shell("$ pwd"),
      ["--workdir=temp"],
      /temporary folder/,
    ],
  ]
) {
  Deno.test(`--fix does not record ${what}, and keeps the fix before it`, async () => {
    const result = await checkPage(STALE + page, ["--fix", ...args]);
    assert.equal(result.page, FRESH + page);
    assert.equal(result.code, 1);
    assert.match(result.commands[1].reason, reason);
  });
}

Deno.test("--fix runs each command once in the real folder, and keeps the mode and the link", async () => {
  using box = new Sandbox({
    "real.md": shell("$ echo x >>runs; echo new", "old"),
  });
  await box.sh("chmod 640 real.md; ln -s real.md README.md");
  assert.match(
    (await box.run(["--fix", "--workdir=here"])).stdout,
    /fixed README.md:2[^]*1 fixed/,
  );
  assert.equal(box.read("runs"), "x\n");
  assert.match(box.read("real.md"), /\nnew\n/);
  assert.equal(Deno.statSync(box.path("real.md")).mode & 0o777, 0o640);
  assert.ok(Deno.lstatSync(box.path("README.md")).isSymlink);
});

Deno.test("--fix refuses a file that changed during the run", async () => {
  const page = STALE + shell("$ echo edit >>README.md");
  const result = await checkPage(page, ["--fix", HERE]);
  assert.deepEqual([result.code, result.page], [1, `${page}edit\n`]);
  assert.match(result.commands[0].reason, /changed on disk/);
});

Deno.test("a read-only file is an error, and stays whole", async () => {
  using box = new Sandbox({ "README.md": STALE });
  await box.sh("chmod 444 README.md");
  const { code, stderr } = await box.run(["--fix"]);
  assert.deepEqual([code, box.read("README.md")], [2, STALE]);
  assert.match(stderr, /README.md: .*read-only/);
});

Deno.test("a write that fails half-way leaves the original whole, and no draft", async () => {
  const page = `${"prose ".repeat(1_500_000)}\n\n${STALE}`;
  using box = new Sandbox({ "README.md": page });
  const limited = [
    "bash",
    "-c",
    "trap '' XFSZ; ulimit -f 8000; exec \"$@\"",
    "-",
    ...REHEARSE,
    "--fix",
    HERE,
  ];
  const { code, stderr } = await box.exec(limited);
  assert.equal(code, 2);
  assert.match(stderr, /README.md: cannot write the file: File too large/);
  assert.ok(box.read("README.md") === page);
  assert.equal(await box.sh("ls -A"), "README.md\n");
});

Deno.test("--diff writes nothing, and git apply takes its patch", async () => {
  const forms = {
    "plain.md": (page) => page,
    "docs/with space é.md": (page) => page.trimEnd(),
    "backgroundShells.md": (page) => `\ufeff${page.replaceAll("\n", "\r\n")}`,
    "forged.md": (page) => directive("timeout=9") + page + "::error::x\n",
  };
  using box = new Sandbox(
    Object.fromEntries(
      Object.entries(forms).map(([name, form]) => [name, form(STALE)]),
    ),
  );
  const { code, stdout } = await box.run(["--diff", "."], {
    env: { GITHUB_ACTIONS: "true" },
  });
  assert.deepEqual([code, box.read("plain.md")], [1, STALE]);
  assert.match(stdout, /::stop-commands::/);
  box.write("fix.patch", stdout);
  await box.sh("git init -q; git apply fix.patch");
  for (const [name, form] of Object.entries(forms)) {
    assert.equal(box.read(name), form(FRESH));
  }
  const again = await box.run(["--diff", "."]);
  assert.deepEqual([again.code, again.stdout], [0, ""]);
});
