import assert from "node:assert/strict";
import { recursiveWatcher } from "../../src/features/watch/folder_events.ts";
import { movedLine } from "../../src/features/watch/pages.ts";
import { delay } from "../../src/core/os/wait.ts";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import {
  directive,
  fence,
  HERE,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";
import { COUNT, Watching } from "../support/watching.ts";

const FRUIT = shell(COUNT, "$ cat fruit.txt", "pear");

Deno.test("--watch gives a fresh run's verdicts, at its new lines", async () => {
  const page = shell(COUNT, "$ echo one", "one", "$ false", "[1]") +
    directive("if=false") +
    shell("$ echo never") + directive("paste") +
    fence("python", "6 * 7  # => 42") +
    fence("pycon", ">>> import nosuch", ">>> nosuch.x") +
    shell("$ echo a", "$ echo b") + fence("output", "a", "b");
  await using watch = new Watching({ "README.md": page }, ["-v"]);
  await watch.next();
  const verdicts = (text) =>
    text.slice(text.indexOf("pass "), text.indexOf("Slowest"));
  const edits = [
    ["```", "Prose.\n\n```"],
    ["one\n$", "1\n$"],
    ["[1]", "[2]"],
    ["=> 42", "=> 41"],
    ["a\nb", "b"],
    ["1\n$", "...\n$"],
  ];
  for (const [old, text] of edits) {
    const watched = await watch.edit("README.md", old, text);
    const { stdout } = await watch.box.run(["-v"], {
      env: { RUNS: "/dev/null" },
    });
    assert.equal(verdicts(watched), verdicts(stdout));
  }
  await watch.edit("README.md", "Prose.", "Prose.");
  assert.equal(
    watch.runs,
    edits.length + 2,
    "a save with no change asks for a run",
  );
});

Deno.test("--watch outlives a bad save, a deleted page and a broken config", async () => {
  await using watch = new Watching({
    "docs/a.md": FRUIT,
    "docs/fruit.txt": "pear\n",
  }, ["docs/a.md"]);
  await watch.next();
  assert.match(
    await watch.edit("docs/a.md", "```", directive("nonsense") + "```"),
    /unknown directive/,
  );
  watch.save("docs/a.md", new Uint8Array([0xff, 0]));
  assert.match(await watch.next(), /not UTF-8/);
  watch.save("docs/a.md", FRUIT);
  assert.match(await watch.next(), /2 passed, 0 failed/);
  Deno.removeSync(watch.box.path("docs"), { recursive: true });
  assert.match(await watch.next(), /cannot read/);
  watch.box.write("docs/fruit.txt", "fig\n");
  watch.box.write("docs/a.md", FRUIT);
  await watch.next(/1 passed, 1 failed[^]*Waiting.*\n/);
  watch.save("rehearse.yaml", "match: [\n");
  await watch.next(/rehearse.yaml:\d/);
  watch.save("rehearse.yaml", "match: ignore\n");
  assert.match(await watch.next(), /2 passed, 0 failed/);
});

Deno.test("--watch runs the saved page first, and then the others", async () => {
  await using watch = new Watching({
    "a.md": FRUIT,
    "b.md": FRUIT,
    "fruit.txt": "pear\n",
    ".gitignore": "*.log\n",
  }, ["."]);
  await watch.next();
  await watch.box.sh(
    "git init -q; echo >x.log; echo >.a.md.swp; echo >a.md~; mkdir -p new/deep",
  );
  assert.match(
    await watch.edit("b.md", "cat", "sort"),
    /Changed: b.md\nok +b.md.*\nok +a.md/,
  );
  watch.save("c.md", shell(COUNT));
  assert.match(await watch.next(), /Changed: c.md\nok +c.md[^]*in 3 files/);
  assert.equal(watch.runs, 7);
  watch.box.write("new/deep/data", "");
  assert.match(await watch.next(), /in 3 files/);
  assert.equal(watch.runs, 10);
});

Deno.test("--watch keeps the order of modules, which share their Python", async () => {
  await using watch = new Watching({
    "a.md": shell(COUNT),
    "one.py": '"""\n>>> import sys; sys.seen = 1\n"""\n',
    "two.py": '"""\n>>> import sys; sys.seen\n2\n"""\n',
  }, ["a.md", "one.py", "two.py"]);
  await watch.next();
  assert.match(
    await watch.edit("two.py", "2", "1"),
    /ok +one.py.*\nok +two.py.*\nok +a.md/,
  );
});

Deno.test("the watcher for macOS hears of a save in a folder that came later", async () => {
  using box = new Sandbox({ "docs/a.md": "" });
  const heard = new Set();
  const watch = recursiveWatcher((path) => heard.add(path));
  assert.deepEqual([box.folder, box.path("docs"), box.folder].map(watch), [
    true,
    true,
    false,
  ]);
  await until("the save is heard", () => {
    box.write("docs/new/b.md", "");
    return heard.has(box.path("docs/new/b.md"));
  });
});

Deno.test("a page's own writes start no run", async () => {
  const page = shell(
    COUNT,
    "$ echo x >> log.txt; touch new$RANDOM; rm -f old.txt; mkdir -p d; date > d/f",
    "$ echo one",
    "one",
  );
  await using watch = new Watching({
    "README.md": page,
    "log.txt": "",
    "old.txt": "",
  }, [HERE]);
  assert.match(await watch.next(), /own work: .*(log|old).txt/);
  await watch.edit("README.md", "echo one", "echo  one");
  await delay(400);
  assert.equal(watch.runs, 2);
  await watch.edit("log.txt", "x", "by hand");
  await delay(400);
  assert.equal(watch.runs, 3);
});

Deno.test("a page that writes the project from a scratch folder comes to rest", async () => {
  await using watch = new Watching({
    "README.md": shell('$ echo x >> "$REHEARSE_DOC_DIR/log.txt"'),
    "log.txt": "",
  }, ["--workdir=temp"]);
  await watch.next(/own work: log.txt[^]*Waiting/);
  const log = watch.box.read("log.txt");
  await delay(1500);
  assert.equal(watch.box.read("log.txt"), log);
});

for (
  const [name, old, text] of [["README.md", "sleep 500", "true"], [
    "slow.txt",
    "yes",
    "",
  ]]
) {
  Deno.test(`a save of ${name} stops the run that it outdates`, async () => {
    const page = shell(
      '$ echo $$ >> "$RUNS"; slow=$(cat slow.txt)',
      '$ [ -z "$slow" ] || sleep 500',
    );
    await using watch = new Watching({ "README.md": page, "slow.txt": "yes" }, [
      "--timeout=600",
    ]);
    await until("the page runs", () => watch.runs === 1);
    await delay(1000);
    const output = await watch.edit(name, old, text);
    assert.match(output, /2 passed, 0 failed/);
    assert.doesNotMatch(output, /interrupted|skip/);
    await assertEnded(pidsIn(watch.box.read("../runs")));
  });
}

Deno.test("--watch PATH:LINE follows its example", async () => {
  const page = shell("$ echo one", "stale", "$ echo two", "2", COUNT);
  await using watch = new Watching({ "a.md": page }, ["a.md:4"]);
  assert.match(await watch.next(), /FAIL +a.md:4[^]*0 passed, 1 failed/);
  assert.match(
    await watch.edit("a.md", "```", "More\n\nprose.\n```"),
    /FAIL +a.md:7/,
  );
  const text = watch.box.read("a.md");
  await watch.edit("a.md", text, "");
  assert.match(
    await watch.edit("a.md", "", text.replace("echo two", "echo 2")),
    /1 passed, 0 failed/,
  );
  assert.equal(watch.runs, 0);
});

Deno.test("a line moves with an edit", () => {
  const lines = (text) => [...text].join("\n");
  for (
    const [after, line] of [
      ["abcd", 3],
      ["xyabcd", 5],
      ["cd", 1],
      ["abXd", 3],
      ["xabXYd", 4],
      ["aXd", 2],
      ["abcdx", 3],
    ]
  ) {
    assert.equal(
      movedLine(3, lines("abcd") + "\n", lines(after) + "\n"),
      line,
      after,
    );
  }
});

Deno.test("--watch takes no notice of its own report in the project", async () => {
  const command = ["/bin/sh", "-c", 'exec "$@" >report.txt', "sh", ...REHEARSE];
  await using watch = new Watching(
    { "README.md": shell(COUNT), "report.txt": "" },
    ["--workdir=temp"],
    command,
  );
  await until(
    "it waits",
    () => watch.box.read("report.txt").includes("Waiting"),
  );
  await delay(400);
  assert.equal(watch.runs, 1);
});

Deno.test("a page that rewrites another page comes to rest", async () => {
  const writer = shell(
    COUNT,
    `$ echo "x = $RANDOM$RANDOM" >> made.py`,
  );
  await using watch = new Watching({
    "a.md": writer,
    "made.py": '"""\n>>> 1\n1\n"""\n',
  }, [HERE, "a.md", "made.py"]);
  await watch.next(/own work: made.py[^]*Waiting/);
  const { runs } = watch;
  await delay(1500);
  assert.equal(watch.runs, runs);
});

const SLOW = {
  "README.md": shell(
    COUNT,
    "$ mkdir -p demo; echo > demo/README.md",
    "$ sh slow.sh",
  ),
  "slow.sh": 'echo started >> "$RUNS"; sleep 500\n',
};

for (
  const [workdir, name, old, text] of [
    ["here", "README.md", "sh slow.sh", "true"],
    ["auto", "slow.sh", "sleep 500", "true"],
    [
      "here",
      "rehearse.yaml",
      "600",
      "600\nblocks: [{ command: slow, skip: true }]",
    ],
  ]
) {
  Deno.test(`a save of ${name} is not taken for the work of a command that may write`, async () => {
    await using watch = new Watching({
      ...SLOW,
      "rehearse.yaml": `timeout: 600\nworkdir: ${workdir}\n`,
    });
    await until("the script runs", () => watch.runs === 2);
    await delay(200);
    assert.match(await watch.edit(name, old, text), /passed, 0 failed/);
  });
}

Deno.test("a file that is made during a run is not lost", async () => {
  const wait = '$ while [ ! -e "$RUNS.go" ]; do sleep 0.05; done';
  await using reader = new Watching({
    "a.md": shell(COUNT, "$ cat late.txt", "here", wait),
  }, ["."]);
  await using writer = new Watching({
    "a.md": shell(COUNT, `$ sh -c '${wait.slice(2)}'`),
  }, [HERE, "."]);
  for (
    const [watch, name, text] of [
      [reader, "late.txt", "here\n"],
      [writer, "b.md", shell("$ echo 1", "2")],
    ]
  ) {
    await until("the page runs", () => watch.runs === 1);
    await delay(200);
    watch.box.write(name, text);
    watch.box.write("../runs.go", "");
  }
  await reader.next(/3 passed, 0 failed/);
  await writer.next(/FAIL +b.md:2/);
});

Deno.test("a save that was taken for a page's own write is named, and seen by the next run", async () => {
  await using watch = new Watching({
    "README.md": shell("$ sh show.sh", "pear"),
    "show.sh":
      'cat fruit.txt; echo >> "$RUNS"; until [ -e "$RUNS.go" ]; do sleep 0.05; done',
    "fruit.txt": "pear\n",
  }, [HERE]);
  await until("the page runs", () => watch.runs === 1);
  watch.box.write("fruit.txt", "fig\n");
  watch.box.write("../runs.go", "");
  assert.match(await watch.next(), /own work: fruit.txt/);
  assert.match(await watch.edit("README.md", "```", "Prose.\n```"), /1 failed/);
});

Deno.test("a page that rewrites its own commands comes to rest", async () => {
  await using watch = new Watching({
    "README.md": shell(COUNT, "$ sh renumber.sh 0"),
    "renumber.sh":
      'sed "s/sh [0-9]*$/sh $$/" README.md > "$RUNS.new"; cat "$RUNS.new" > README.md',
  }, [HERE]);
  await watch.next(/own work: README.md[^]*Waiting/);
  const { runs } = watch;
  await delay(1500);
  assert.equal(watch.runs, runs);
});

Deno.test("the last of many quick saves is checked", async () => {
  const page = (n) => shell(`$ sh -c 'sleep 0.2; echo ${n}'`, "last");
  await using watch = new Watching({ "README.md": page(0) });
  await watch.next();
  for (let n = 1; n < 30; n++) {
    watch.save("README.md", page(n));
    await delay(100);
  }
  watch.save("README.md", page("last"));
  await watch.next(/1 passed, 0 failed/);
  assert.doesNotMatch(watch.output, /own work/);
});

Deno.test("what a Python function writes starts no run", async () => {
  await using watch = new Watching({
    "README.md": fence("pycon", ">>> import jar; jar.fill()"),
    "jar.py": 'def fill():\n    open("log.txt", "a").write("x")\n',
    "log.txt": "",
  }, [HERE]);
  await watch.next();
  await delay(400);
  assert.equal(watch.box.read("log.txt"), "x");
});
