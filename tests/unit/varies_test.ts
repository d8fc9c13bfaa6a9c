import assert from "node:assert/strict";
import { Bindings } from "../../src/core/match/bindings.ts";
import { changesFor } from "../../src/core/match/changes.ts";
import { KIND_NAMES } from "../../src/core/match/kinds.ts";
import { remedyFor } from "../../src/core/judge/diagnosis.ts";
import { judge } from "../../src/core/judge/verdict.ts";
import { observed, rulesWith } from "../support/matching.ts";

const folders = { work: "/tmp/w 1/work", home: "/root" };
const ORDER = { pattern: "ord_\\S+", id: true };
const ALL = [...KIND_NAMES, ORDER];
const UUID = "1b4e28ba-2fa1-41d2-883f-0016d3cca427";
const unordered = { match: "unordered" };
const words = { match: "words" };

function varying(more) {
  return rulesWith({ varies: ALL, folders, ...more });
}

function bound(page, output) {
  const bindings = new Bindings();
  judge(observed(page, output), varying()).captures.forEach((captures) =>
    bindings.bind(captures)
  );
  return bindings;
}

for (
  const [passes, page, output, rules = {}] of [
    [true, "at f22b25e.", "at 1234567."],
    [true, "a1b2c3d..e4f5a6b", "1234567..0000000"],
    [false, "1234567 bytes", "7654321 bytes"],
    [false, "defaced", "91c0d4a"],
    [false, "f22b25e", "91c0d4"],
    [false, "xf22b25e", "x91c0d4a"],
    [true, `id=${UUID}`, "id=00000000-0000-4000-8000-000000000000"],
    [false, UUID, "91c0d4a"],
    [true, "2021-03-04T10:11:12.5+01:00 up", "2026-12-26T09:00:00Z up"],
    [
      true,
      "Date: Thu Aug 22 09:51:46 2013 -0400",
      "Date: Sat Dec 6 19:00:01 2026 +0000",
    ],
    [true, "Thu Aug 22 09:51:46 EDT 2013", "Sat Dec  6 19:00:01 UTC 2026"],
    [true, "Thu, 22 Aug 2013 09:51:46 GMT", "Sat, 6 Dec 2026 19:00:01 +0100"],
    [true, "me 4 Aug 22  2013 a.txt", "me 4 Dec  6 19:00 a.txt"],
    [false, "me 4 Aug 22  2013 a.txt", "me 5 Dec  6 19:00 a.txt"],
    [true, "[9:05 PM] log_2021-03-04.txt", "[23:59:59] log_2026-12-26.txt"],
    [false, "10:11:12 GET /", "10:11:13 PUT /"],
    [false, "a.c:10:11: x", "a.c:12:13: x"],
    [true, "in 12ms, 0.03 s, 3 seconds", "in 1m2.5s, 9µs, 1 second"],
    [false, "3 steps", "4 steps"],
    [true, "9ms    a", "120ms  a"],
    [false, "  10ms", "    12ms"],
    [true, "in /home/me/a/.git/.", "in /tmp/w 1/work/a/.git/."],
    [true, "/Users/me|'/Users/me/.rc'", "/tmp/w 1/work|'/root/.rc'"],
    [true, "/usr/bin/env", "/usr/bin/env"],
    [true, "/home/me/a/...", "/tmp/w 1/work/a/b/c"],
    [false, "/home/me/a", "/tmp/w 1/work/b"],
    [false, "/home/me/a", "/tmp/w 1/work/a/b"],
    [false, "/home/me/a", "/opt/a"],
    [false, "/etc/shop", "/root"],
    [false, "/etc/shop/a.conf", "/root/a.conf"],
    [false, "/home/me/shop", "/root"],
    [false, "/etc/shop/a.conf", "/tmp/w 1/work/a.conf"],
    [true, "/srv/shop/a.conf", "/tmp/w 1/work/a.conf"],
    [true, "/var/home/me/a.conf", "/root/a.conf"],
    [false, "/home/me/a", "/rooted/a"],
    [true, "[0.667, 1.0e3, 0.000]", "[0.6666666, 1004.2, 1e-07]"],
    [false, "0.667", "0.6661"],
    [false, "1.0", "1"],
    [false, "v 1.2.3", "v 1.21.3"],
    [true, "0.3...34", "0.33334"],

    [true, "f22b25e f22b25e3233b", "91c0d4a 91c0d4a77777"],
    [false, "f22b25e f22b25e3233b", "91c0d4a 77e01bb77777"],
    [false, "f22b25e|f22b25e", "91c0d4a|77e01bb"],
    [false, "f22b25e|0a1b2c3", "91c0d4a|91c0d4a"],
    [true, "a1b2c3d4|a1b2c3d5", "91c0d4a|77e01bb"],
    [false, "ord_1 ord_1", "ord_2 ord_3"],
    [true, "... took 1s ... f22b25e", "it took 22ms at 91c0d4a"],
    [true, "a f22b25e|...|b f22b25e|...", "a 91c0d4a|b 77e01bb|b 91c0d4a"],
    [
      true,
      "a f22b25e|a 0a1b2c3|b 0a1b2c3",
      "a 91c0d4a|b 91c0d4a|a 77e01bb",
      unordered,
    ],
    [false, "a f22b25e|b f22b25e", "b 91c0d4a|a 77e01bb", unordered],
    [
      true,
      "on 2021-03-04|10:11 at f22b25e",
      "on  2026-12-26 09:00 at|91c0d4a",
      words,
    ],

    [true, "a b||  c", "a|b\tc", words],
    [true, "a|...|b", "a b", words],
    [true, "... b ...", "b", words],
    [true, "a... d", "ab|c d", words],
    [false, "a b", "ab", words],
    [false, "a ... b", "a cb", words],
    [false, "", "a", words],
    [true, "a…|[...]|<snip> z", "ab|c|d|y z", {
      ellipsis: ["[...]", "…", "<snip>"],
    }],
    [false, "a…", "ab"],
    [false, "a…", "ab", { ellipsis: ["…"], match: "exact" }],
  ]
) {
  Deno.test(`varies: ${page} ${passes ? "matches" : "is not"} ${output}`, () => {
    const { kind } = judge(observed(page, output), varying(rules));
    assert.equal(kind, passes ? "passed" : "wrong-output");
  });
}

for (
  const [page, output, command, wanted] of [
    ["f22b25e", "91c0d4a", "show f22b25e^ xf22b25e", "show 91c0d4a^ xf22b25e"],
    [
      "f22b25e3233b",
      "91c0d4a77777",
      "f22b25e..f22b25e32",
      "91c0d4a..91c0d4a77",
    ],
    ["f22b25e", "91c0d4a", "f22b25e3233b", "91c0d4a"],
    [
      "f22b25e 0a1b2c3",
      "0a1b2c3 f22b25e",
      "f22b25e 0a1b2c3",
      "0a1b2c3 f22b25e",
    ],
    [
      UUID,
      UUID.replace("1b", "00"),
      `'${UUID}'`,
      `'${UUID.replace("1b", "00")}'`,
    ],
    ["ord_1", "ord_a/b", "cat ord_1.txt ord_12", "cat ord_a/b.txt ord_12"],
    ["ord_1", "ord_2;ls", "cat ord_1", "cat ord_1"],
    [
      "f22b25e 3s /home/me",
      "91c0d4a 4s /root",
      "sleep 3s /home/me",
      "sleep 3s /home/me",
    ],
  ]
) {
  Deno.test(`varies: once ${page} has captures ${output}, ${command} runs as ${wanted}`, () => {
    assert.equal(bound(page, output).substitute(command), wanted);
  });
}

for (
  const [page, output, wanted, rules = {}] of [
    [
      "2021-03-04 3 tests in 1s",
      "2026-12-26 4 new tests in 2ms",
      "2021-03-04 4 new tests in 1s",
    ],
    ["0.667 0.5", "0.66666 0.25", "0.667 0.25"],
    ["[a 0a1b2c3] old", "[a 77e01bb] new", "[a 0a1b2c3] new"],
    ["a f22b25e", "a 77e01bb", "a 77e01bb"],
    ["", "91c0d4a|91c0d4a777", "f22b25e|f22b25e777"],
    ["0a1b2c3|0a1b2c3", "77e01bb|88e01bb", "0a1b2c3|88e01bb"],
    ["in /srv/me/old", "in /tmp/w 1/work/new", "in /srv/me/new"],
    ["", "/tmp/w 1/work/a /root/b", "/home/user/project/a /Users/me/b"],
    [
      "one two|three old|five",
      "one|two three new five",
      "one two|three new|five",
      words,
    ],
    ["a b|...|y old", "a|b c d y|new", "a b|...|y new", words],
    ["a|b", "a||new line|b", "a||new line|b", words],
    ["…|pid … old", "x|pid 1 old|new", "…|pid … old|new", { ellipsis: ["…"] }],
  ]
) {
  Deno.test(`varies: a fix of ${page} to ${output} writes ${wanted}`, () => {
    const bindings = bound("f22b25e /Users/me", "91c0d4a /root");
    const fixed = changesFor(
      observed(page, output),
      varying({ bindings, ...rules }),
    )
      .filter(({ kind }) => kind !== "removed").map(({ text }) => text).join(
        "|",
      );
    assert.equal(fixed, wanted);
    assert.equal(
      judge(observed(fixed, output), varying({ bindings, ...rules })).kind,
      "passed",
    );
    assert.equal(bindings.captures.length, 2);
  });
}

for (
  const [page, output, wanted] of [
    ["f22b25e in 1.5s", "91c0d4a in 2.5s", { varies: ["hash", "duration"] }],
    [UUID, UUID.replace("1b", "00"), { varies: ["uuid"] }],
    ["/a/2021-03-04", "/a/2026-12-26", { varies: ["date"] }],
    ["f22b25e old", "91c0d4a new", undefined],
    ["a 1s", "a|2s", { varies: ["duration"], match: "words" }],
    ["a|b", "b|a", { match: "unordered" }],
  ]
) {
  Deno.test(`varies: ${page} against ${output} suggests ${JSON.stringify(wanted)}`, () => {
    assert.deepEqual(
      remedyFor(observed(page, output), rulesWith({ folders })),
      wanted,
    );
  });
}
