import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { parse } from "yaml";
import { VERSION } from "../../src/core/model/version.ts";
import {
  assertChecksThreeLanguages,
  publishRepository,
  serve,
} from "../support/release.ts";
import { ROOT, Sandbox, shell } from "../support/sandbox.ts";

/** Set by `deno task test`, so that the release is built as the binary was. */
const ROUTE = Deno.env.get("REHEARSE_BUILD_FLAG") ?? "";

function yamlOf(path) {
  return parse(Deno.readTextFileSync(path));
}

Deno.test("a release, made in a clone", async (test) => {
  using box = new Sandbox();
  let alter = (_name, bytes) => bytes;
  const requested = [];
  await using server = serve((path) => {
    requested.push(path);
    return alter(
      basename(path),
      Deno.readFileSync(box.path(`release/${basename(path)}`)),
    );
  });
  await box.sh(
    `git clone -q ${await publishRepository(box)} clone; cd clone
    if [ -d "$ROOT/.tools" ]; then ln -s "$ROOT/.tools" .tools; fi
    deno task release ${ROUTE}; mv dist/release ..
    deno task install ${ROUTE}; cd ..; rm -rf clone`,
    {
      env: {
        ROOT,
        // Packing the binary at the usual level takes longer than both compiles.
        GZIP: "-1",
        REHEARSE_BASE_URL: server.url,
        DENO_INSTALL_ROOT: box.path("deno root"),
      },
    },
  );
  const home = { HOME: box.path("my home") };
  const installed = box.path("my home/.local/bin/rehearse");

  await test.step("deno task install outlives the clone", () =>
    assertChecksThreeLanguages(box, box.path("deno root/bin/rehearse")));

  await test.step("install.sh, piped from the release, installs a binary that works", async () => {
    assert.match(
      await box.sh(`curl -fsS ${server.url}/install.sh | sh`, { env: home }),
      /Installed rehearse/,
    );
    await assertChecksThreeLanguages(box, installed);
    assert.equal(
      await box.sh(
        "tar -tzf $(ls release/*.gz | head -1) | cut -d/ -f1 | uniq",
      ),
      "rehearse\nLICENSE\nNOTICES\nshare\n",
    );
  });

  await test.step("man, bash and fish find what install.sh has put in the home", async () => {
    const env = {
      ...home,
      PATH: `${box.path("my home/.local/bin")}:/usr/bin:/bin`,
    };
    // bash-completion 2.11 cannot read a home whose name has a space.
    const found = await box.sh(
      `unset MANPATH XDG_DATA_HOME; man -w rehearse; fish -c 'complete -C "rehearse --sandb"'
      ln -s "$HOME" unspaced; HOME=$PWD/unspaced bash -c '. /usr/share/bash-completion/bash_completion; _completion_loader rehearse; complete -p rehearse'
      cd "$HOME/.local/share/doc/rehearse"; ls docs/tutorial.md rehearse.schema.json`,
      { env },
    );
    assert.match(found, /man1\/rehearse.1\n--sandbox\t[^]*-F _rehearse/);
  });

  for (
    const [what, change, message] of [
      [
        "a corrupt archive",
        (name, bytes) => name.endsWith(".gz") ? bytes.subarray(0, 9999) : bytes,
        /does not match its checksum/,
      ],
      [
        "a missing archive",
        (name, bytes) => name.endsWith(".gz") ? assert.fail() : bytes,
        /cannot download/,
      ],
      [
        "no checksum",
        (name, bytes) => name === "SHA256SUMS" ? "" : bytes,
        /has no rehearse-/,
      ],
    ]
  ) {
    await test.step(`${what} leaves the older binary whole`, async () => {
      alter = change;
      box.write("old/rehearse", "older");
      const { code, stderr } = await box.exec(
        ["sh", join(ROOT, "install.sh")],
        {
          env: {
            REHEARSE_BASE_URL: server.url,
            REHEARSE_INSTALL_DIR: box.path("old"),
          },
        },
      );
      alter = (_name, bytes) => bytes;
      assert.match(stderr, message);
      assert.deepEqual([
        code,
        box.read("old/rehearse"),
        await box.sh("ls -A old"),
      ], [1, "older", "rehearse\n"]);
    });
  }

  // It stands in for the runner's, so that no test changes this machine.
  box.write(
    "runner-bin/sudo",
    `#!/bin/sh\necho "$@" >>"${box.path("sudo.log")}"\n`,
  );
  await box.sh("chmod +x runner-bin/sudo");
  const PATH = `${box.path("runner-bin")}:${Deno.env.get("PATH")}`;
  const LIFTED = /sysctl -ew kernel.apparmor_restrict_unprivileged_userns=0/;

  await test.step("the Action takes its inputs as text, and annotates", async () => {
    const [step] = yamlOf(join(ROOT, "action.yml")).runs.steps;
    assert.doesNotMatch(step.run, /\$\{\{/);
    box.write("repo/a b.md", shell("$ echo $X", "$(touch injected)"));
    box.write("repo/docs/c.md", shell("$ echo new", "old"));
    const { code, stdout } = await box.exec(["bash", "-c", step.run], {
      cwd: "repo",
      env: {
        ...Object.fromEntries(Object.keys(step.env).map((name) => [name, ""])),
        INPUT_FILES: '"a b.md"\ndocs/*.md',
        INPUT_ARGS: "--env 'X=$(touch injected)'",
        ACTION_REPOSITORY: "owner/name",
        GITHUB_SERVER_URL: server.url,
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_ACTIONS: "true",
        GITHUB_PATH: box.path("path"),
        RUNNER_TEMP: box.temp,
        RUNNER_ENVIRONMENT: "github-hosted",
        RUNNER_OS: "Linux",
        PATH,
      },
    });
    assert.equal(code, 1);
    assert.match(
      stdout,
      /^::error file=docs\/c.md,line=2[^]*1 passed, 1 failed/m,
    );
    assert.ok(
      requested.includes(
        `/owner/name/releases/download/v${VERSION}/SHA256SUMS`,
      ),
    );
    assert.ok(!box.has("repo/injected"));
    assert.match(box.read("sudo.log"), LIFTED);
  });

  await test.step("the workflow from --init installs and runs", async () => {
    box.write("fresh/README.md", shell("$ true"));
    await box.sh(`"${installed}" --init`, { cwd: "fresh" });
    const { steps } =
      yamlOf(box.path("fresh/.github/workflows/rehearse.yml")).jobs.docs;
    const env = {
      HOME: box.path("runner"),
      GITHUB_PATH: box.path("added"),
      REHEARSE_BASE_URL: server.url,
    };
    await box.sh(steps[1].run, { env });
    box.write("sudo.log", "");
    await box.sh(steps[2].run, { env: { PATH } });
    assert.match(box.read("sudo.log"), /install -qy bubblewrap/);
    assert.match(box.read("sudo.log"), LIFTED);
    assert.match(
      await box.sh(`PATH=$(cat ../added):$PATH; ${steps[3].run}`, {
        cwd: "fresh",
      }),
      /1 passed/,
    );
  });
});
