import assert from "node:assert/strict";
import { checkPage, fence, shell } from "../support/sandbox.ts";

const ASKS = `printf 'Name: '; read -r n; echo "Hello, $n!"`;
const PASTE = "<!-- rehearse: paste -->\n";

const LEFT = [
  [/takes text away/, fence("pycon", ">>> print({}.get('REGION'))", "north")],
  [/typed input/, shell(`$ ${ASKS}`, "Name: demo", "Hello, demo!")],
  [/typed input/, shell("$ echo Name:; echo No", "Name: demo", "Done")],
  [/typed input/, shell("$ echo Made", "Project: demo", "Made demo")],
  [/typed input/, shell("$ echo No", "Go on (yes/no)? yes", "Done")],
  [/prose/, shell("$ echo new", "old", "", "Now edit it.", "", "$ true")],
  [/prose/, shell("$ true", "", "Then:")],
  [/prose/, shell("$ echo a", "a", "Now open the file in your editor.")],
  [/prose/, shell("$ echo a", "a", "Then use it:")],
  [/prose/, shell("$ echo made", "Then use it:")],
  [/prose/, fence("pycon", ">>> 1 + 1", "3", ":returns: the sum")],
  [/remark/, shell("$ echo 3", "3    # one for each file")],
  [/remark/, fence("pycon", ">>> 1 + 1", "3 (the sum)")],
  [/typed input/, shell("$ echo kv 1.0; echo bye", "kv 0.9", "kv> quit")],
  [/typed input/, shell("$ echo R 4; echo bye", "R 4", "> 1 + 1", "[1] 2")],
  [/typed input/, shell("$ echo Hi; echo halt", "Hi", "?- X = 1.", "X = 1.")],
  [/typed input/, shell("$ echo gdb; echo bye", "gdb", "(gdb) run", "done")],
  [/remark/, PASTE + fence("python", "3 / 2  # -> km/h")],
  [/remark/, PASTE + fence("python", "[1]  # -> list[int]")],
  [/wildcard/, shell("$ echo abc/x", "[CWD]/x")],
  [/merge conflict/, shell("$ echo a; echo c", "a", "<<<<<<< HEAD", "b")],
  [/half/, shell("$ echo x", "a", "b", "c")],
  [/wildcard/, shell("$ echo took 17", "took [..]")],
  [/wildcard/, shell("$ echo saved run-17", "wrote job-...")],
  [/backslash/, shell("$ echo a \\ ", "  b", "a b")],
  [/error message/, shell("$ ls --bad-flag | sort", "a")],
  [/error message/, shell(`$ awk 'BEGIN { print "awk: oh" }' | sort`)],
  [/pipeline/, shell("$ (echo oh dear >&2; exit 3) | sort", "a")],
  [
    /next block/,
    shell("$ seq 3") + "\nIt prints:\n\n" + fence("text", "1", "..."),
  ],
];
const FIXED = [
  shell("$ yes | head -n 1", "n"),
  shell("$ diff <(echo a) <(echo b) | tail -n 1", "> c"),
  shell("$ echo Version: 2", "Version: 1"),
  shell("$ echo 1.0", "1.0 (beta)"),
  shell("$ echo 'a # new'", "a # old"),
  fence("pycon", ">>> print('two words')", "other words"),
  shell("$ echo a: 1", "a: 1", "b: 2"),
  shell("$ echo '[1, 2]'", "[1, 2] and more"),
  shell("$ printf 'a\\n\\nNew words here.'", "a", "", "Old words here."),
  shell("$ echo 'notes: text' | sort", "notes: data"),
  shell("$ echo a >a; echo b | diff a -", "1c1", "< a", "---", "> c"),
  shell("$ cat absent", "cat: absent: No such file"),
  shell("$ echo 'Go on? yes'", "Go on? yeq"),
  shell("$ seq 3") + "\n" + fence("text", "other"),
  PASTE + fence("python", "print('fig')  # => pear"),
  PASTE + fence("python", "1 < 2  # => False"),
];

Deno.test("--fix leaves what may not be output, and says why", async () => {
  const before = LEFT.map(([, page]) => page).join("\n# Next\n\n");
  const { page, commands } = await checkPage(before, ["--fix"]);
  assert.equal(page, before);
  const left = commands.filter(({ status }) => status !== "passed");
  LEFT.forEach(([reason], at) => assert.match(left[at].reason, reason));
});

Deno.test("--fix still mends drift that only resembles those", async () => {
  const page = ["# All\n", ...FIXED].join("\n## Next\n\n");
  const { statuses } = await checkPage(page, ["--fix", "README.md:1"]);
  assert.equal(statuses, FIXED.map(() => "fixed").join(" "));
});
