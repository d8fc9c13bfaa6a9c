import assert from "node:assert/strict";
import { until } from "../support/processes.ts";
import {
  fence,
  finished,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

/** Options under which bubblewrap does not work. */
function withoutSandbox(box) {
  box.write(".bin/bwrap", "#!/bin/sh\nexit 1\n");
  Deno.chmodSync(box.path(".bin/bwrap"), 0o755);
  return { env: { PATH: `${box.path(".bin")}:${Deno.env.get("PATH")}` } };
}

Deno.test("--adopt gives each command the tolerance that it needs, and excludes what cannot run", async () => {
  using box = new Sandbox({
    "docs/date.md": shell("$ date +%FT%TZ", "2021-03-04T10:11:12Z"),
    "docs/float.md": shell("$ echo 3.14159", "3.14"),
    "docs/words.md": shell("$ printf 'a\\tb\\n'", "a b"),
    "docs/it's: [odd] #1.md": "<!-- rehearse: nonsense -->\n" + shell("$ true"),
    "docs/paste.md": fence("python", "print(1)", "#> 1"),
  });
  const adopted = await box.run(["--adopt", "--force", "--timeout=20"]);
  assert.equal(adopted.code, 0, adopted.stderr);
  assert.match(adopted.stdout, /Compared: 3 of 4 shown outputs/);
  const config = box.read("rehearse.yaml");
  assert.match(config, /command: '\^date .*%TZ\$', varies: \[date\]/);
  assert.match(config, /command: '\^printf .*', match: words/);
  assert.match(config, /^exclude: .*odd/m);
  assert.match(adopted.stdout, /odd.* is left out: line 1: .*nonsense/);
  assert.match(config, /^timeout: /m);
  const { code, statuses } = await box.check();
  assert.deepEqual([code, statuses], [0, "passed known passed passed"]);

  const again = await box.run(["--adopt"]);
  assert.equal(box.read("rehearse.yaml"), config);
  assert.match(again.stdout, /^blocks:/m);
});

Deno.test("with no sandbox --adopt runs nothing unasked, and then records what comes and goes", async () => {
  const toggle = '"$TMPDIR/ran"';
  using box = new Sandbox({
    "README.md": shell(
      `$ echo >> ${toggle}; expr $(wc -l < ${toggle}) % 2 + 1`,
      "2",
    ),
  });
  const options = withoutSandbox(box);
  assert.match((await box.run(["--adopt"], options)).stdout, /--adopt --force/);
  assert.ok(!box.has("../tmp/ran") && !box.has("rehearse.yaml"));
  await box.run(["--adopt", "--force"], options);
  assert.doesNotMatch(box.read("rehearse.yaml"), /sandbox/);
  assert.equal((await box.check()).statuses, "known");
  assert.equal((await box.check()).commands[0].warning, undefined);
});

Deno.test("--adopt runs a page again if it may have passed by luck", async () => {
  const passesThrice = (name) => {
    const count = `"$TMPDIR/${name}"`;
    return shell(`$ echo >> ${count}; expr $(wc -l < ${count}) / 4 + 1`, "1");
  };
  using box = new Sandbox({
    "a.md": passesThrice("random"),
    "b.md": passesThrice("steady"),
  });
  await box.run(["--adopt", "--force"], withoutSandbox(box));
  const { files } = JSON.parse(box.read("rehearse.baseline.json"));
  assert.deepEqual(Object.keys(files), ["a.md"]);
  assert.equal(files["a.md"][0].flaky, true);
  assert.equal(box.read("../tmp/steady"), "\n\n\n");
});

Deno.test("an interrupted --adopt leaves neither file", async () => {
  using box = new Sandbox({
    "README.md": shell('$ touch "$TMPDIR/ready"; sleep 60'),
  });
  const child = box.spawn(
    [...REHEARSE, "--adopt", "--force"],
    withoutSandbox(box),
  );
  await until("the command runs", () => box.has("../tmp/ready"));
  child.kill("SIGINT");
  assert.equal((await finished(child)).code, 130);
  assert.equal(await box.sh("ls -A | xargs"), ".bin README.md\n");
});

Deno.test("--adopt waits for a timeout only once", async () => {
  using box = new Sandbox({
    "README.md": shell(
      '$ echo >> "$TMPDIR/waits"; sleep 60',
      "$ head ../fruit.txt",
      "pear",
      "$ seq 2",
    ),
  });
  const { code } = await box.run(
    ["--adopt", "--force", "--timeout=2"],
    withoutSandbox(box),
  );
  assert.equal(code, 0);
  assert.equal((await box.check()).statuses, "known known passed");
  assert.equal(box.read("../tmp/waits"), "\n");
});
