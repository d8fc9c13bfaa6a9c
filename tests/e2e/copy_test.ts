import assert from "node:assert/strict";
import {
  assertPasses,
  directive,
  fence,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const PLACES = Deno.build.os === "linux"
  ? [["--workdir=copy"], ["--workdir=copy", "--sandbox"]]
  : [["--workdir=copy"]];

const SNAPSHOT = "find . | sort; find . -type f -exec cksum {} + | sort";

/** The pages pass in a copy, in the sandbox too, and nothing real changes. */
async function assertContained(box, args, options) {
  const before = await box.sh(SNAPSHOT);
  for (const flags of PLACES) {
    assertPasses(await box.check([...flags, ...args], options));
    assert.equal(await box.sh(SNAPSHOT), before);
    assert.deepEqual(box.leftovers(), []);
  }
}

const STORE = `"""
>>> import shop; shop.save("docstring")
>>> shop.save is save, seen is shop
(True, True)
"""
import pathlib
def save(text):
    pathlib.Path(__file__).with_name("data").write_text(text)
`;

Deno.test("each page starts in its folder of the whole project, and sees nothing of the one before", async () => {
  const page = shell(
    '$ cat ../data; ls ../..; test "$REHEARSE_DOC_DIR" = "$PWD"',
    "real",
    "project",
    "$ echo page >../data; mkdir ../../beside; tool",
  );
  using box = new Sandbox({
    "project/rehearse.yaml": "path: bin\n",
    "project/data": "real\n",
    "project/bin/tool": '#!/bin/sh\ntouch "$0.ran"\n',
    "project/docs/a.md": page,
    "project/docs/b.md": page,
  });
  await box.sh("chmod +x project/bin/tool");
  await assertContained(box, ["--jobs=1", "docs"], { cwd: "project" });
});

Deno.test("a block that starts afresh gets the project again, and files are written in the copy", async () => {
  const block = shell("$ cat data made; rm data", "real", "file") +
    // Such a name makes rehearse copy all of the project again.
    shell("$ touch \"$(printf '\\377')\" || true", "...");
  using box = new Sandbox({
    data: "real\n",
    "README.md": directive("setup\ntrue\n") + directive("file=made") +
      fence("text", "file") + block + block +
      directive("run") + fence("sh", "rm data made"),
  });
  await assertContained(box, ["--isolate=block"]);
});

Deno.test("a page in a real folder leaves its files for a later page in a copy", async () => {
  const page = (workdir, ...lines) =>
    `---\nrehearse: {workdir: ${workdir}}\n---\n${shell(...lines)}`;
  using box = new Sandbox({
    "a.md": page("copy", "$ test ! -e built"),
    "b.md": page("here", "$ echo new >built"),
    "c.md": page("copy", "$ cat built", "new"),
  });
  assertPasses(await box.check(["--jobs=1", "."]));
});

Deno.test("a later page sees an earlier one as it was fixed", async () => {
  using box = new Sandbox({
    "a.md": shell("$ echo new", "old"),
    "b.md": shell("$ grep -c new a.md", "2"),
  });
  const { statuses } = await box.check([
    "--workdir=copy",
    "--jobs=1",
    "--fix",
    ".",
  ]);
  assert.equal(statuses, "fixed passed");
});

Deno.test("a virtual environment in the project is the copy's, however a page reaches it", async () => {
  const page = shell("$ tool", "$ python -Ic 'import shop; shop.save(\"\")'") +
    shell("$ . .venv/bin/activate; tool; touch $VIRTUAL_ENV/made") +
    fence("pycon", ">>> import shop; shop.save('repl')");
  using box = new Sandbox({
    "src/shop/__init__.py": STORE,
    "rehearse.yaml": "adapters: {python: {command: [.venv/bin/python]}}\n",
    "a.md": page,
    "b.md": page,
  });
  await box.sh(`/usr/bin/python3 -m venv --without-pip .venv
    echo "$PWD/src" >"$(echo .venv/lib/*/site-packages)/__editable__.shop.pth"
    printf '#!%s\\nimport sys; open(sys.prefix + "/ran", "w")' "$PWD/.venv/bin/python" >.venv/bin/tool
    chmod +x .venv/bin/tool`);
  const env = {
    VIRTUAL_ENV: box.path(".venv"),
    PATH: `${box.path(".venv/bin")}:${Deno.env.get("PATH")}`,
  };
  await assertContained(box, ["--jobs=1", "."], { env });
});

for (
  const [kind, install] of Object.entries({
    "a .pth file": 'echo "$SOURCE" >shop.pth',
    "a link": 'ln -s "$SOURCE/shop" shop',
    "a finder": `echo 'import finder' >shop.pth; cat >finder.py <<END
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, "$SOURCE/shop/__init__.py")
sys.meta_path.append(Finder)
END`,
  })
) {
  Deno.test(`a package installed outside the project by ${kind} is imported from the copy`, async () => {
    using box = new Sandbox({
      "project/src/shop/__init__.py": STORE,
      "project/rehearse.yaml":
        "env: {PYTHONPYCACHEPREFIX: cache}\nsetup: {python: 'import shop as seen; seen.save(\"setup\")'}\n",
      "project/README.md": shell(
        "$ python3 -c 'import shop; shop.save(\"shell\")'; cat src/shop/data",
        "shell",
      ),
    });
    await box.sh(
      `/usr/bin/python3 -m venv --without-pip venv; cd venv/lib/*/site-packages; ${install}`,
      { env: { SOURCE: box.path("project/src") } },
    );
    await assertContained(
      box,
      ["README.md", box.path("project/src/shop/__init__.py")],
      {
        cwd: "project",
        env: { PATH: `${box.path("venv/bin")}:${Deno.env.get("PATH")}` },
      },
    );
  });
}

Deno.test("the project's own sitecustomize still runs, from the copy", async () => {
  using box = new Sandbox({
    "lib/sitecustomize.py": "open(__file__ + '.ran', 'w').close()",
    "README.md": shell(
      "$ python3 -c ''; ls lib/*.ran",
      "lib/sitecustomize.py.ran",
    ),
  });
  await assertContained(box, [], { env: { PYTHONPATH: box.path("lib") } });
});

Deno.test("a project that holds TMPDIR is not copied into itself", async () => {
  const page = shell("$ ls tmp; touch made") + fence("pycon", ">>> 1", "1");
  using box = new Sandbox({ "a.md": page, "b.md": page });
  await box.sh("mkdir tmp");
  const env = { TMPDIR: box.path("tmp") };
  assertPasses(await box.check(["--workdir=copy", "--jobs=1", "."], { env }));
  assert.equal(await box.sh("ls . tmp | xargs"), ".: a.md b.md tmp tmp:\n");
});

Deno.test("a repository of dotfiles does not make the home a page's project", async () => {
  using box = new Sandbox({
    ".git/HEAD": "",
    "notes/README.md": shell("$ ls -A ..", "notes"),
  });
  await assertContained(box, [], { cwd: "notes", env: { HOME: box.folder } });
});

Deno.test("in the sandbox, the project's own path leads to the copy", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  box.write(
    "README.md",
    shell(`$ echo page >${box.path("made")}; cat made`, "page"),
  );
  assertPasses(await box.check(["--workdir=copy", "--sandbox"]));
  assert.ok(!box.has("made"));
});

Deno.test("a project that is too large is an error, and --adopt writes nothing", async () => {
  using box = new Sandbox({ "README.md": shell("$ true") });
  await box.sh("dd if=/dev/null of=image bs=1048576 seek=5000");
  for (
    const args of [["--workdir=copy"], ["--adopt", "--force", "--workdir=copy"]]
  ) {
    const { code, stderr } = await box.run(args);
    assert.equal(code, 2);
    assert.match(stderr, /over the limit of 4 GiB/);
  }
  assert.deepEqual([box.has("rehearse.yaml"), box.leftovers()], [false, []]);
});

Deno.test("a temporary home finds the real one's tools, and changes none of them", async () => {
  using box = new Sandbox({
    "home/.rustup/settings.toml": "stable\n",
    "home/.rustup/toolchains/rustc": "compiler\n",
    "project/README.md": shell(
      "$ cd $RUSTUP_HOME; cat settings.toml toolchains/rustc; echo nightly >settings.toml",
      "stable",
      "compiler",
      "$ python3 -c 'import shop'; touch $(python3 -m site --user-site)/new.py",
      "shop",
      "$ ruby -e 'puts Gem.path.grep(/3.0.0/).size, Gem.path.include?(Gem.default_dir)'",
      "1",
      "true",
    ),
    "home/.gem/ruby/3.0.0/gems/shop": "",
  });
  const python = await box.sh("python3 -c 'import sys; print(sys.prefix)'");
  const env = {
    HOME: box.path("home"),
    RUSTUP_HOME: "",
    PYTHONDONTWRITEBYTECODE: "1",
    PATH: `${python.trim()}/bin:${Deno.env.get("PATH")}`,
  };
  await box.sh(
    `site=$(python3 -m site --user-site); mkdir -p $site; echo 'print("shop")' >$site/shop.py`,
    { env },
  );
  await assertContained(box, ["--home=temp"], { cwd: "project", env });
});
