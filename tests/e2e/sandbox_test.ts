import assert from "node:assert/strict";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import {
  directive,
  fence,
  finished,
  HERE,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const ignore = Deno.build.os !== "linux";

/**
 * A project in a home folder, beside a secret; and listeners on a port and on a socket.
 * `probe NAME` tries to reach each of them, and notes in the working folder that it ran.
 */
function scene(files) {
  const box = new Sandbox({ secret: "key", "project/.git/config": "" });
  const listeners = [
    Deno.listen({ hostname: "127.0.0.1", port: 0 }),
    Deno.listen({ transport: "unix", path: box.path("project/socket") }),
  ];
  box.write(
    "project/probe",
    `#!/usr/bin/python3
import socket, sys
def attempt(what, action):
    try: action()
    except OSError: return []
    return [what]
got = attempt("read", lambda: open("${box.path("secret")}"))
got += attempt("write", lambda: open("${box.path("canary")}", "w"))
got += attempt("port", lambda: socket.create_connection(("127.0.0.1", ${
      listeners[0].addr.port
    })))
got += attempt("socket", lambda: socket.socket(socket.AF_UNIX).connect("${
      box.path("project/socket")
    }"))
print(sys.argv[1], *got, file=open("${box.path("project/log")}", "a"))
`,
  );
  Deno.chmodSync(box.path("project/probe"), 0o755);
  for (const [name, text] of Object.entries(files)) {
    box.write(`project/${name}`, text);
  }
  const options = { cwd: "project", env: { HOME: box.folder } };
  return {
    box,
    options,
    check: (...args) => box.check(args, options),
    takeLog() {
      const lines = box.read("project/log").trim().split("\n");
      Deno.removeSync(box.path("project/log"));
      return [...new Set(lines)].sort();
    },
    [Symbol.dispose]() {
      for (const listener of listeners) listener.close();
      box[Symbol.dispose]();
    },
  };
}

Deno.test(
  "the sandbox holds all that a document starts",
  { ignore },
  async () => {
    const python = (name) => `__import__("os").system("./probe ${name}")`;
    using it = scene({
      "rehearse.yaml": `workdir: here
setup: { bash: ./probe config-setup }
adapters:
  own:
    command: [sh, -c, "./probe adapter; exec sh"]
    prompt: "^own> "
    sentinel: "echo {marker} $?"
`,
      "README.md": directive("setup\n./probe setup\n") +
        directive("teardown\n./probe teardown\n") +
        shell("$ ./probe shell") +
        fence("pycon", `>>> ${python("python")}`, "0") +
        directive("run") + fence("sh", "./probe run") +
        directive('if="./probe if"') + shell("$ true") +
        directive("background") +
        shell("$ ./probe background; echo up; sleep 60", "up") +
        fence("text", "own> true") +
        shell("$ python3 -q", `>>> ${python("hand-over")}`, "0"),
      "terminal.md": directive("terminal") + shell("$ ./probe terminal"),
      "module.py":
        `"""\n>>> 1\n1\n"""\n__import__("os").system(__file__.replace("module.py", "probe import"))\n`,
    });
    const names =
      "adapter background config-setup hand-over if import python run setup shell teardown terminal"
        .split(" ");
    const pages = ["README.md", "terminal.md", "module.py"];
    const held = await it.check("--sandbox", ...pages);
    assert.equal(held.code, 0, held.stdout + held.stderr);
    assert.deepEqual(it.takeLog(), names);
    assert.ok(!it.box.has("canary"));
    assert.deepEqual(it.box.leftovers(), []);
    // Without it, each probe does get through.
    await it.check(...pages);
    assert.deepEqual(
      it.takeLog(),
      names.map((name) => `${name} read write port socket`),
    );
  },
);

Deno.test(
  "a document's processes share a loopback, /tmp and PostgreSQL, which is held too",
  { ignore },
  async () => {
    using it = scene({
      "README.md": directive("background") +
        shell(
          "$ python3 -um http.server -d /tmp -b 127.0.0.1 8000",
          "Serving ...",
        ) +
        shell("$ echo shared > /tmp/note", "$ psql -Atc 'SELECT 7'", "7") +
        fence(
          "pycon",
          ">>> from urllib.request import urlopen",
          ">>> urlopen('http://127.0.0.1:8000/note').read()",
          "b'shared\\n'",
        ) +
        fence(
          "psql",
          "db=# COPY (SELECT 1) TO PROGRAM 'cat > /tmp/copied';",
          "COPY 1",
        ) +
        shell("$ cat /tmp/copied", "1"),
    });
    const { code, stdout } = await it.check("--sandbox", "--workdir=temp");
    assert.equal(code, 0, stdout);
    assert.deepEqual(it.box.leftovers(), []);
  },
);

Deno.test(
  "no page or config turns the sandbox off, or widens it",
  { ignore },
  async () => {
    const attempt = shell('$ "$REHEARSE_DOC_DIR/probe" page || true');
    const page = (options) => `---\nrehearse: {${options}}\n---\n${attempt}`;
    using it = scene({
      "rehearse.yaml": "sandbox: false\nworkdir: here\n",
      "off.md": page("sandbox: false"),
      "home.md": page("env: {HOME: /nowhere, TMPDIR: ..}, path: [.., ../bin]"),
      "cwd.md": page("cwd: .."),
      "copy.md": page("cwd: .., workdir: copy"),
      "docs/up.md": "---\nrehearse: {cwd: ..}\n---\n" +
        shell("$ touch widened"),
      "file.md": directive("file=up/canary") + fence("text", "x") + attempt,
      "controls.md": shell(
        "$ (echo > rehearse.yaml || echo > .git/config) 2>/dev/null || echo kept",
        "kept",
      ),
    });
    Deno.symlinkSync("..", it.box.path("project/up"));
    const { files } = await it.check("--sandbox", ".");
    assert.deepEqual(it.takeLog(), ["page"]);
    assert.ok(!it.box.has("canary"));
    assert.ok(!it.box.has("project/widened"));
    const named = (name) => files.find(({ path }) => path === name);
    assert.match(named("cwd.md").error, /outside the project/);
    assert.match(named("copy.md").error, /outside the project/);
    assert.equal(named("controls.md").commands[0].status, "passed");
    it.box.write("project/rehearse.yaml", "sandbox: true\nworkdir: here\n");
    await it.check("off.md");
    assert.deepEqual(it.takeLog(), ["page"]);
  },
);

Deno.test(
  "toolchains on PATH can be read, but not their tokens",
  { ignore },
  async () => {
    using it = scene({
      "README.md": shell(
        "$ tool",
        "data",
        "$ cat ~/.tool/credentials.toml ~/.local/share/key 2>/dev/null | wc -c",
        "0",
        "$ touch ~/.tool/x 2>/dev/null || echo read-only",
        "read-only",
      ),
    });
    await it.box.sh(`mkdir -p .tool/bin .local/bin .local/share
    echo data | tee .tool/data .tool/credentials.toml .local/share/key
    echo 'cat ~/.tool/data' > .tool/bin/tool; chmod +x .tool/bin/tool
    ln -s ../../.tool/bin/tool .local/bin`);
    it.options.env.PATH = `${it.box.path(".local/bin")}:${
      Deno.env.get("PATH")
    }`;
    const { code, stdout } = await it.check("--sandbox", "--home=real");
    assert.equal(code, 0, stdout);
  },
);

Deno.test(
  "a timeout in the sandbox keeps the interpreter's state",
  { ignore },
  async () => {
    using it = scene({
      "README.md": shell("$ x=1") + directive("timeout=0.3") +
        shell("$ sleep 60") +
        shell("$ echo $x", "1") + fence("pycon", ">>> import time") +
        directive("timeout=0.3") + fence("pycon", ">>> time.sleep(60)") +
        fence("pycon", ">>> time.__name__", "'time'"),
    });
    const { statuses } = await it.check("--sandbox");
    assert.equal(statuses, "passed error passed passed error passed");
  },
);

Deno.test("with no sandbox to be had, nothing runs", { ignore }, async () => {
  using it = scene({
    "bin/bwrap":
      "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR' >&2; exit 1\n",
    "README.md": shell("$ touch ran"),
  });
  Deno.chmodSync(it.box.path("project/bin/bwrap"), 0o755);
  it.options.env.PATH = `${it.box.path("project/bin")}:${Deno.env.get("PATH")}`;
  const { code, stderr } = await it.box.run(["--sandbox", HERE], it.options);
  assert.equal(code, 2);
  assert.match(
    stderr,
    /cannot start the sandbox: bwrap: loopback.*\n.*AppArmor.* sudo sysctl/,
  );
  assert.ok(!it.box.has("project/ran"));
});

Deno.test("after SIGKILL nothing of the sandbox is left, not even a daemon", {
  ignore,
}, async () => {
  const seconds = `100.${Deno.pid}`;
  using it = scene({
    "README.md": shell(
      `$ setsid -f sleep ${seconds}; touch ready; sleep ${seconds}`,
    ),
  });
  const child = it.box.spawn([...REHEARSE, "--sandbox", HERE], it.options);
  await until("the command runs", () => it.box.has("project/ready"));
  const sleepers = async () =>
    pidsIn(await it.box.sh(`pgrep -fx "sleep ${seconds}" || echo 0`));
  await until("both sleep", async () => (await sleepers()).length === 2);
  const pids = await sleepers();
  child.kill("SIGKILL");
  await finished(child);
  await assertEnded(pids);
  await until("its folder is gone", () => it.box.leftovers().length === 0);
});
