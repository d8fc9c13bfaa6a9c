import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Copies } from "../../src/features/copy/copies.ts";
import { holds } from "../support/properties.ts";
import { Sandbox } from "../support/sandbox.ts";

const GIT =
  "git -c user.name=t -c user.email=t@example.com -c protocol.file.allow=always";

/** Each entry's name, kind, mode, time in seconds, and content. */
const LISTING = `/usr/bin/python3 -ISc '
import os, stat
for folder, folders, files in sorted(os.walk(b".")):
    for path in [folder] + [folder + b"/" + name for name in sorted(folders + files)]:
        info = os.lstat(path)
        if stat.S_ISLNK(info.st_mode): print(path, os.readlink(path))
        else: print(path, info.st_mode, int(info.st_mtime), os.path.isfile(path) and open(path, "rb").read())'`;

/** A project made by a script, in the folder `project` of a box, and copies of it. */
async function scene(script, project = "project") {
  const box = new Sandbox({ [`${project}/rehearse.yaml`]: "" });
  await box.sh(script, { cwd: project });
  const copies = new Copies();
  const take = (request, options) =>
    copies.take({
      folders: [box.path(project)],
      isSandboxed: false,
      ...request,
    }, options);
  return {
    box,
    take,
    real: (script) => box.sh(script, { cwd: project }),
    /** Runs a script in a copy, as a page would. */
    async page(script, request) {
      const copy = await take(request);
      const env = { START: copy.locate(box.path(project)) };
      return await box.sh(`cd "$START"; ${script}`, { env })
        .finally(copy.release);
    },
    async [Symbol.asyncDispose]() {
      await copies.close();
      await box.sh("chmod -R u+rwX .");
      box[Symbol.dispose]();
    },
  };
}

const FILES = `mkdir -p a/deep b/deep kept
  for file in a/x b/x a/deep/x b/deep/x kept/x top; do echo $file | cksum | cut -c-5 >$file; done
  ln -s a/x link; chmod 755 top; touch -t 202001010000 */x */deep/x */deep top a b kept .; chmod 555 kept`;

const CHANGES = [
  "touch -r a/x ../time; echo same. >a/x; touch -r ../time a/x",
  "mv a t; mv b a; mv t b",
  "mv a/deep t; mv b/deep a/deep; mv t b/deep",
  "mv a/x t; mv b/x a/x; mv t b/x",
  "rm -r a",
  "rm -r a; mkdir a; mv b/deep a",
  "rm -r a; ln -s b a",
  "rm -r b; echo file >b",
  "rm top; mkdir -p top/deep",
  "chmod 600 top",
  "chmod 700 b/deep",
  "chmod 700 .",
  "echo more >>kept/x",
  "mkdir -p new/closed; touch new/closed/x; chmod 500 new/closed",
  "ln -sfn top link",
  "ln top b/hard",
  "touch 'a/new\nline' ./-dash",
  "touch -t 200001010000 b b/x",
];

Deno.test("whatever a page and the user change, the next copy is the project as it stands", async () => {
  const scripts = fc.array(fc.constantFrom(...CHANGES), { maxLength: 3 })
    .map((some) => some.map((each) => `(${each}) 2>&- || :;`).join(""));
  await holds(
    fc.asyncProperty(scripts, scripts, scripts, async (first, user, second) => {
      await using it = await scene(FILES);
      await it.page(first);
      const listing = await it.real(user + LISTING);
      assert.equal(await it.page(`${LISTING}; ${second}`), listing);
      assert.equal(await it.page(LISTING), listing);
    }),
    8,
  );
});

Deno.test("each change of a page is undone, and the project is untouched", async () => {
  await using it = await scene(FILES);
  const listing = await it.real(LISTING);
  for (
    const change of [
      ...CHANGES,
      "echo more >>a/deep/x; chmod 000 a",
      "touch \"a/$(printf '\\377')\" || :",
      "mkfifo pipe",
      `rm -r a; ln -s "${it.box.path("project/b")}" a`,
      "chmod -R u+w .; cd ..; rm -r project",
      `cd ..; mv project old; ln -s "${it.box.path("project")}" project`,
      "",
    ]
  ) assert.equal(await it.page(`${LISTING}; ${change}`), listing, change);
  assert.equal(await it.page("ls -A .."), "project\n");
  assert.equal(await it.real(LISTING), listing);
});

Deno.test("what a page leaves alone is not copied again, and each page has a path of its own", async () => {
  await using it = await scene(FILES);
  const page = async () =>
    (await it.page("pwd; ls -i b/x; echo more >>a/x")).split("\n");
  const [first, second] = [await page(), await page()];
  assert.notEqual(first[0], second[0]);
  assert.equal(first[1], second[1]);
});

Deno.test("pages that run at once have a copy each, and a reset keeps the path", async () => {
  await using it = await scene(FILES);
  const [one, other] = await Promise.all([it.take(), it.take()]);
  const [path, otherPath] = [one, other].map((copy) =>
    copy.locate(it.box.path("project/top"))
  );
  const text = it.box.read("project/top");
  Deno.writeTextFileSync(path, "changed");
  assert.equal(Deno.readTextFileSync(otherPath), text);
  await one.reset();
  assert.equal(Deno.readTextFileSync(path), text);
});

Deno.test("every link can be read, and none leads to a real file", async () => {
  await using it = await scene(`
    mkdir ../data; echo real | tee file ../data/file ../single
    ln -s "$PWD" ../alias; ln -s "$PWD/file" ../data/back
    ln -s "$PWD/file" absolute; ln -s ../project/file around; ln -s ../alias/file aliased
    ln -s ../../../../../../../../../../.."$PWD/file" overshooting
    ln -s .. up; ln -s ../data data; ln -s "$PWD/../single" single
    ln -s "$PWD/../missing" broken; ln -s loop loop; ln -s /bin/sh shell; ln -s /dev/stdout log`);
  const listing = await it.box.sh(LISTING);
  const links =
    "absolute around aliased overshooting up/project/file data/file data/back single";
  for (const _ of ["new", "reused"]) {
    assert.equal(
      await it.page(`cat ${links} | uniq -c | xargs; readlink around shell log
        for link in ${links} broken; do echo page >$link; done; cat file`),
      "8 real\n../project/file\n/bin/sh\n/dev/stdout\npage\n",
    );
  }
  assert.equal(await it.box.sh(LISTING), listing);
  await it.real(
    "mkdir ../later; echo new >../later/file; ln -s ../later later",
  );
  assert.equal(await it.page("cat later/file; rm later/file"), "new\n");
  assert.ok(it.box.has("later/file"));
});

Deno.test("for the sandbox, a link brings in nothing from outside", async () => {
  await using it = await scene("echo key >../secret; ln -s ../secret link");
  assert.equal(
    await it.page("ls ..; readlink link", { isSandboxed: true }),
    `project\n${it.box.path("secret")}\n`,
  );
});

const REPOSITORY = (folder) =>
  `git init -q ${folder}; echo a >${folder}/a; git -C ${folder} add .; ${GIT} -C ${folder} commit -qm first`;
const IN_PLACE_OF_PROJECT = `cd ..; rm -r project; ${REPOSITORY("main")}`;

for (
  const [what, script, more = ":"] of [
    [
      "a linked worktree",
      `${IN_PLACE_OF_PROJECT}; git -C main worktree add -q ../project`,
    ],
    [
      "a worktree inside its bare repository",
      `${IN_PLACE_OF_PROJECT}; git clone -q --bare main bare; mv bare/* .; git worktree add -q project`,
    ],
    [
      "a repository with other worktrees",
      `${
        REPOSITORY(".")
      }; git worktree add -q ../other; git worktree add -q inner; echo inner >.git/info/exclude`,
      `git worktree repair; ${GIT} -C inner commit -qm inner --allow-empty; git worktree remove -f other`,
    ],
    [
      "a separate git folder with core.worktree",
      `${
        REPOSITORY(".")
      }; git init -q --separate-git-dir ../git; git config core.worktree "$PWD"`,
    ],
    [
      "a .git that is a link",
      `${REPOSITORY(".")}; mv .git ../git; ln -s ../git .git`,
    ],
    [
      "a clone with alternates",
      `${IN_PLACE_OF_PROJECT}; git clone -q --shared main project`,
    ],
    [
      "a repository with a submodule",
      `${REPOSITORY("../lib")}; ${
        REPOSITORY(".")
      }; ${GIT} submodule -q add ../lib; ${GIT} commit -qm lib`,
      `${GIT} -C lib commit -qm inner --allow-empty`,
    ],
  ]
) {
  Deno.test(`git works in the copy of ${what}, and changes nothing real`, async () => {
    await using it = await scene(script);
    const listing = await it.box.sh(LISTING);
    for (const isSandboxed of [false, false, true]) {
      assert.equal(
        await it.page(
          `git status -s; git log --format=%s -- a; git mv a b; ${GIT} commit -qm page; ${more}; git reset -q --hard HEAD~`,
          { isSandboxed },
        ),
        "first\n",
      );
    }
    assert.equal(await it.box.sh(LISTING), listing);
  });
}

Deno.test("the next copy has a change in a named part of a linked folder", async () => {
  await using project = await scene(
    "mkdir -p target/debug; truncate -s 5G target/debug/image; git init -q; echo target >.gitignore",
  );
  for (const word of ["old", "new"]) {
    await project.real(`echo ${word} >target/debug/shop`);
    const copy = await project.take({ linksLargeParts: true }, {
      commands: "target/debug/shop",
    });
    const place = copy.locate(project.box.path("project/target/debug/shop"));
    assert.equal(Deno.realPathSync(place), place);
    assert.equal(Deno.readTextFileSync(place), `${word}\n`);
    copy.release();
  }
});

Deno.test("each of a large folder's many folders is a link, also after a page removed some", async () => {
  await using it = await scene(
    "mkdir node_modules; cd node_modules; seq 1100 | xargs mkdir -- -a; echo real >7/file; truncate -s 60M 8/image",
  );
  for (const change of ["rm -r node_modules/7", "rm -r node_modules", ":"]) {
    assert.equal(
      await it.page(
        `cat node_modules/7/file; find node_modules -type l | wc -l | xargs; ${change}`,
        { linksLargeParts: true },
      ),
      "real\n1101\n",
    );
  }
});

Deno.test("variables lead to the copy, where they led to the project", async () => {
  await using it = await scene('ln -s "$PWD" ../alias', "my project (2)");
  const copy = await it.take();
  const project = it.box.path("my project (2)");
  const place = copy.root + project;
  const env = copy.environment({
    LIST: `${project}/bin:/usr/bin:${project}`,
    ALIAS: it.box.path("alias/new/"),
    URL: `sqlite:///${project}/db`,
    OTHERS: `${project}-2:${project}/../other:/x${project}:/dev/stdout:bin`,
  });
  assert.deepEqual([env.LIST, env.ALIAS, env.URL, env.OTHERS], [
    `${place}/bin:/usr/bin:${place}`,
    `${place}/new/`,
    `sqlite:///${place}/db`,
    `${project}-2:${project}/../other:/x${project}:/dev/stdout:bin`,
  ]);
  assert.deepEqual(copy.environment(env), env);
});

Deno.test("a variable may name a neighbour whose name begins with the project's", async () => {
  await using it = await scene("mkdir '../project old' 'new data'");
  const copy = await it.take();
  const project = it.box.path("project");
  const env = copy.environment({
    NEIGHBOUR: `${project} old`,
    INSIDE: `${project}/new data`,
    WORDS: `${project} --old`,
  });
  assert.deepEqual([env.NEIGHBOUR, env.INSIDE, env.WORDS], [
    `${project} old`,
    `${copy.root}${project}/new data`,
    `${copy.root}${project} --old`,
  ]);
});

Deno.test("a project over the limit is refused, until it shrinks", async () => {
  await using it = await scene(
    "mkdir build; dd if=/dev/null of=build/image bs=1048576 seek=5000",
  );
  await assert.rejects(
    it.take(),
    /over the limit of 4 GiB, and the largest part seen is \S+project\/build\. .* set workdir/,
  );
  await it.real("rm build/image; sleep 0.5");
  assert.equal(await it.page("ls"), "build\nrehearse.yaml\n");
});
