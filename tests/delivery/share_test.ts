import assert from "node:assert/strict";
import { writeShare } from "../../scripts/release/share.ts";
import { FLAGS } from "../../src/cli/arguments.ts";
import { until } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";

const SHELLS = {
  bash: [
    "bash --norc",
    ". share/bash-completion/completions/rehearse; PS1=READY:",
  ],
  zsh: [
    "zsh -f",
    "fpath=($PWD/share/zsh/site-functions $fpath); autoload compinit; compinit -Du; PS1=READY:",
  ],
  fish: [
    "env HOME=$PWD XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD/share PATH=$PWD/bin:$PATH fish",
    "set fish_autosuggestion_enabled 0; function fish_prompt; printf READY:; end",
  ],
};

for (const [name, [start, load]] of Object.entries(SHELLS)) {
  Deno.test(`${name} completes a flag, its value and a page`, async () => {
    using box = new Sandbox({ "guide.md": "", "bin/rehearse": "#!/bin/sh\n" });
    writeShare(box.path("share"));
    await box.sh("chmod +x bin/rehearse");
    const tmux = (...args) =>
      box.exec(["tmux", "-f", "/dev/null", "-S", `${box.temp}/tmux`, ...args]);
    const shows = (line) =>
      until(
        `${name} shows ${line}`,
        async () =>
          (await tmux("capture-pane", "-p")).stdout.split("\n").some((each) =>
            each.startsWith(line)
          ),
      );
    await tmux("new", "-d", "-x", "200", start);
    try {
      await tmux("send-keys", load, "Enter");
      await shows("READY:");
      await tmux(
        "send-keys",
        "rehearse --sandb\t--workdir he\t--home=re\tgui\t",
      );
      await shows(
        "READY:rehearse --sandbox --workdir here --home=real guide.md",
      );
    } finally {
      await tmux("kill-server");
    }
  });
}

Deno.test("man shows every flag, with no warning", async () => {
  using box = new Sandbox();
  writeShare(box.path("share"));
  const { stdout, stderr } = await box.exec([
    "man",
    "--warnings",
    "-M",
    box.path("share/man"),
    "rehearse",
  ], { env: { LC_ALL: "C" } });
  assert.equal(stderr, "");
  for (const name of FLAGS.keys()) {
    assert.ok(stdout.includes(`--${name}`), name);
  }
  assert.match(stdout, /^ +\.\.\. +any text/m);
});
