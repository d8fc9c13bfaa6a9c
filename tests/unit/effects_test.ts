import assert from "node:assert/strict";
import { mayWrite } from "../../shells/posix/effects.ts";
import { documentOf } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

function effectsOf(...commands) {
  const page = shell(...commands.map((command) => `$ ${command}`));
  return documentOf(page).steps.at(-1).effects;
}

Deno.test("a shell is told from a command that only runs elsewhere", () => {
  const kinds = {
    remote: [
      "ssh host",
      "timeout 600 ssh host",
      "timeout -s KILL $LIMIT nice -n 5 /usr/bin/ssh host",
      "time sshpass -p secret ssh host",
      "nice sudo -iu ada",
      "sudo -u ada -i bash",
      "ssh -p 22 -A me@host 2>/dev/null",
      "sudo su -",
      "su ada",
      "sudo -i",
      "sudo chroot /mnt",
      "docker exec -it web bash",
      "docker run --rm -i -t debian",
      "kubectl exec -ti pod -- sh",
      "docker compose exec web sh",
      "vagrant ssh",
      "ssh me@host -L 8080:localhost:80",
      'ssh -i "my key.pem" -p22 host',
      "ssh -t host sudo -i",
      "ssh -t host 'cd /srv && bash -l'",
      "ssh <host>",
      "docker run --name shop -it postgres psql -d shop",
      "kubectl attach pod -it",
      "kubectl attach pod -c web -ti",
      "kubectl run probe --image=busybox -it --rm",
      "docker run -i --rm -t debian",
      "docker run -itv $PWD:/w debian",
      "kubectl exec --stdin=true --tty=true pod -- fish",
    ],
    local: ["bash", "sudo -s", "poetry shell", "zsh -f"],
    undefined: [
      "ssh host ls",
      "ssh -V",
      "timeout 5 ssh host ls",
      "sudo dpkg -i pear.deb",
      "command -v bash",
      "ssh -fN -L 80:localhost:80 host",
      "ssh host 'cd /srv && ls'",
      "ssh host bash -c ls",
      "docker run -i debian cat",
      'docker run --rm debian sh -c "./build.sh"',
      "docker exec web cat run.sh",
      "docker run -i --rm debian sort -t , -k2",
      "ssh host bash --version",
      "ssh host 'cd app; make;'",
      "kubectl exec pod -- grep -i -t x",
      "ssh host <script",
      "su -c ls",
      "ssh-keygen",
      "docker run -dit debian",
      "docker ps",
      "echo ssh host",
      "bash -c ls",
      "f() { ssh host; }",
      "sum file",
    ],
  };
  for (const [kind, commands] of Object.entries(kinds)) {
    for (const command of commands) {
      assert.equal(String(effectsOf(command).opensShell), kind, command);
    }
  }
});

Deno.test("a call changes folder if what the page defined under that name does", () => {
  for (
    const [commands, count] of [
      [["f() { cd a; }"], 0],
      [["f() { cd a; }", "f"], 1],
      [["function f { cd a; }", "g() { f; }", "g"], 1],
      [["alias f='cd a'", "f"], 1],
      [["f() ( cd a )", "f"], 0],
      [["f() { cd a; }", "f | cat"], 0],
      [["f() { cd a; }", "f() { :; }", "f"], 0],
    ]
  ) {
    assert.equal(
      effectsOf(...commands).folderChanges.length,
      count,
      commands.join("; "),
    );
  }
});

Deno.test("only a command that is known to read writes nothing", () => {
  for (
    const command of ["ls | wc -l 2>&1", "sudo cat a", "curl x", "tool --help"]
  ) {
    assert.equal(mayWrite(effectsOf(command)), false, command);
  }
  for (
    const command of [
      "echo a >b",
      "{ ls; } >b",
      "curl -O x",
      "make",
      "cat a | tee b",
    ]
  ) {
    assert.equal(mayWrite(effectsOf(command)), true, command);
  }
});

for (
  const [name, page, running] of [
    [
      "to the block's end",
      shell("$ ssh a", "$ rm b") + shell("$ c"),
      "ssh a,c",
    ],
    [
      "to an exit in a later block",
      shell("$ ssh a") + shell("$ rm b") + fence("pycon", ">>> p") +
      shell("$ exit", "$ c"),
      "ssh a,p,c",
    ],
    [
      "past an inner shell",
      shell("$ ssh a", "$ su", "$ exit", "$ rm b", "$ exit", "$ c"),
      "ssh a,c",
    ],
    [
      "in a later block whose prompt names the host",
      shell("$ ssh ada@web1.invalid", "$ exit") + shell("ada@web1:~$ rm b") +
      shell("me@laptop:~$ c"),
      "ssh ada@web1.invalid,c",
    ],
    [
      "at a new prompt, if the page never leaves",
      shell("me@laptop:~$ ssh prod") + shell("[ada@ip-10 ~]$ rm b") +
      shell("me@laptop:~/prod$ c", "$ d"),
      "ssh prod,c,d",
    ],
    [
      "unless its own lines leave it",
      shell("$ ssh a", "a:~# exit", "$ c"),
      "ssh a,c",
    ],
  ]
) {
  Deno.test(`a remote shell's commands are skipped ${name}`, () => {
    const steps = documentOf(page).steps.filter(({ skipReason }) =>
      !skipReason
    );
    assert.equal(steps.map(({ text }) => text).join(), running);
  });
}

Deno.test("a command with a placeholder has the effects that the reader's would", () => {
  assert.equal(effectsOf("cd <your-project>").folderChanges.length, 1);
  assert.equal(mayWrite(effectsOf("git clone <url> && cd shop")), true);
});

Deno.test("env writes whatever the command that it runs does", () => {
  assert.equal(mayWrite(effectsOf("env")), false);
  assert.equal(mayWrite(effectsOf("env -u DEBUG touch a")), true);
});
