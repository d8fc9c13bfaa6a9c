import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { shellQuote } from "../../src/core/os/quote.ts";
import {
  assertPasses,
  directive,
  fence,
  REHEARSE,
  ROOT,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const GIT =
  "git -c user.name=t -c user.email=t@example.com -c protocol.file.allow=always";
const SNAPSHOT =
  "find . -type f -size -1000 -exec cksum {} + | sort; find . | sort";
/** A sparse file makes a folder large at no cost. */
const large = (path) =>
  `mkdir -p $(dirname ${path}); dd if=/dev/null of=${path} bs=1048576 seek=60`;
const SANDBOXES = Deno.build.os === "linux" ? [[], ["--sandbox"]] : [[]];

async function assertSpared(box, args, options) {
  const before = await box.sh(SNAPSHOT);
  assertPasses(await box.check(args, options));
  assert.equal(await box.sh(SNAPSHOT), before);
}

Deno.test("a large untracked folder is linked, and a large tracked one is copied", async () => {
  const page = shell(
    "$ cat build/lib/data; echo page | tee build/note assets/deep/note new/deep/note",
    "real",
    "page",
    "$ ./node_modules/.bin/tool; echo page >node_modules/@shop/own/note",
    "tool",
    `$ git log --format=%s; ${GIT} commit -qam page; git gc -q --prune=now`,
    "first",
    "$ find build new assets -type l | sort",
    "build/lib/big",
    "new/cache/big",
    "$ rm -rf build/* node_modules/ && git clean -qxfd",
  );
  using box = new Sandbox({
    "a.md": page,
    "b.md": page,
    ".gitignore": "build\nnode_modules\n",
    "node_modules/tool/cli": "#!/bin/sh\necho tool\n",
  });
  await box.sh(
    `git init -q; ${
      ["build/lib", "assets/deep", "new/cache", "node_modules/tool"].map((
        each,
      ) => large(`${each}/big`)).join(";")
    }
    mkdir -p new/deep own node_modules/.bin node_modules/@shop; chmod +x node_modules/tool/cli
    ln -s ../tool/cli node_modules/.bin/tool; ln -s ../../own node_modules/@shop/own
    echo real | tee build/lib/data build/note assets/deep/note new/deep/note own/note
    git add assets/deep/note own .gitignore *.md; git add -N assets; ${GIT} commit -qm first -- assets/deep/note own`,
  );
  await box.sh("git update-index --assume-unchanged assets/deep/big");
  for (const flags of SANDBOXES) {
    await assertSpared(box, [...flags, "a.md", "b.md"]);
  }
});

Deno.test("a page that installs, or that stands in a large folder, changes nothing in it", async () => {
  const write = "echo page >lib/data";
  using box = new Sandbox({
    "installs.md": shell(`$ false && npm install; cd build; ${write}`),
    "starts.md": `---\nrehearse: {cwd: build}\n---\n${shell(`$ ${write}`)}`,
    "build/lib/page.md": shell("$ echo page >data"),
    "build/lib/data": "real",
    ".gitignore": "build\n",
  });
  await box.sh(`git init -q; ${large("build/other/big")}`);
  for (const page of ["installs.md", "starts.md", "build/lib/page.md"]) {
    await assertSpared(box, [page]);
  }
});

Deno.test("the folders beside a page in a large home are out of reach", async () => {
  using box = new Sandbox({
    "README.md": shell("$ cat note", "real", "$ rm papers/deep/thesis"),
    "note": "real\n",
    "papers/deep/thesis": "",
  });
  await box.sh(large("films/big"));
  const { statuses, commands } = await box.check([], {
    env: { HOME: box.folder },
  });
  assert.deepEqual([statuses, box.has("papers/deep/thesis")], [
    "passed failed",
    true,
  ]);
  assert.match(commands[1].hint, /not copied.*workdir: here/);
});

Deno.test("a module's copy holds its whole package", async () => {
  using box = new Sandbox({
    "shop/__init__.py": "",
    "shop/prices.py": "PEAR = 3\n",
    "shop/till/__init__.py": "",
    "shop/till/sum.py": '"""\n>>> PEAR\n3\n"""\nfrom ..prices import PEAR\n',
  });
  await assertSpared(box, ["sum.py"], { cwd: "shop/till" });
});

Deno.test("no remote of the project takes a push, but one that the page makes does", async () => {
  const push = (
    remote,
  ) => [
    `$ git push -q ${remote} HEAD:refs/heads/page 2>/dev/null || echo refused`,
    "refused",
  ];
  using box = new Sandbox({
    "project/README.md": shell(
      "$ git fetch -q origin",
      ...["origin", "mirror", "included", '"$(git remote get-url origin)"']
        .flatMap(push),
      "$ git init -q --bare ../own; git remote set-url origin ../own; git push -q origin HEAD",
      "$ cd lib",
      ...push("origin"),
    ),
  });
  await box.sh(`git init -q lib; ${GIT} -C lib commit -qm first --allow-empty
    for name in origin mirror included; do git init -q --bare $name; done
    top=$PWD; cd project; git init -q; ${GIT} submodule -q add "$top/lib"; ${GIT} commit -qm first
    git remote add origin "$top/origin"; git remote add mirror nowhere; git remote set-url --push mirror "file://$top/mirror"
    git config -f .git/more remote.included.url "$top/included"; git config include.path more`);
  await assertSpared(box, [], { cwd: "project" });
});

for (
  const [what, pages, hint, cure] of [
    [
      "a git identity",
      {
        "a.md": shell(
          "$ git init -q; git config user.useConfigOnly true; git commit -qm a --allow-empty",
        ),
      },
      /identity.*home: real/,
      "--home=real",
    ],
    [
      "a file that a program finds in the home",
      {
        "a.md": fence(
          "pycon",
          ">>> import pathlib",
          ">>> (pathlib.Path.home() / '.region').read_text()",
          "'north'",
        ),
      },
      /~\/.region.*home: real/,
      "--home=real",
    ],
    [
      "a folder beside the project",
      { "a.md": shell("$ cat ../sibling/note", "real") },
      /outside the project.*workdir: here/,
      "--workdir=here",
    ],
    [
      "a change to that folder",
      { "a.md": shell("$ cd ../sibling") },
      /outside the project.*workdir: here/,
      "--workdir=here",
    ],
    [
      "what an earlier page built",
      {
        "a.md": shell("$ mkdir out; echo x >out/made"),
        "b.md": shell("$ cat out/made", "x"),
      },
      /earlier page made.*isolate: folder/,
      "--isolate=folder",
    ],
    [
      "a module beside a page with a setup",
      {
        "a.md": directive("setup true") + shell("$ python3 -c 'import shop'"),
        "shop.py": "",
      },
      /empty one: set workdir: copy/,
      "--workdir=copy",
    ],
  ]
) {
  Deno.test(`a failure for want of ${what} names the option that cures it`, async () => {
    using box = new Sandbox({
      "home/.gitconfig": "[user]\nname = t\nemail = t@example.com\n",
      "home/.region": "north",
      "sibling/note": "real\n",
      ...Object.fromEntries(
        Object.entries(pages).map(([name, text]) => [`project/${name}`, text]),
      ),
    });
    const options = { cwd: "project", env: { HOME: box.path("home") } };
    assert.match((await box.check(["."], options)).commands.at(-1).hint, hint);
    assertPasses(await box.check([".", cure], options));
  });
}

Deno.test("a failure that the real folder would have too gets no such hint", async () => {
  using box = new Sandbox({
    "README.md": shell(
      "$ cat ../nowhere",
      "$ ls README.md",
      "other",
      "$ cat nothing.txt",
    ),
  });
  for (const { hint } of (await box.check()).commands) {
    assert.doesNotMatch(hint, /workdir|home/);
  }
});

Deno.test("with no flag and no config, the examples and the README pass, and leave the clone and the home unchanged", async () => {
  using box = new Sandbox();
  await box.sh(
    'mkdir clone home; cp -R "$ROOT/examples" "$ROOT/README.md" clone; git init -q clone',
    { env: { ROOT } },
  );
  box.write(
    "../bin/rehearse",
    `#!/bin/sh\nexec ${REHEARSE.map(shellQuote).join(" ")} "$@"\n`,
  );
  await box.sh("chmod +x ../bin/rehearse");
  const env = {
    HOME: box.path("home"),
    XDG_CACHE_HOME: "",
    DENO_DIR: box.path("../deno"),
    PATH: `${box.path("../bin")}:${Deno.env.get("PATH")}`,
  };
  const pages = globSync(["README.md", "examples/*.md"], { cwd: ROOT });
  await assertSpared(box, pages, { cwd: "clone", env });
});
