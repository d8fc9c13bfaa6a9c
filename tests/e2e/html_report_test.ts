import assert from "node:assert/strict";
import { Sandbox, shell } from "../support/sandbox.ts";

const HOSTILE =
  `</pre><script>document.title=1</script><img src=x onerror=alert(1)>&amp;`;

/** Shows the report at a phone's width, and writes what it finds there into its own text. */
const PROBE =
  `<!doctype html><iframe src="report.html" width="360" height="740"></iframe><script>
onload = () => {
  const page = frames[0].document, found = (query) => [...page.querySelectorAll(query)];
  const last = found("article").at(-1);
  last.scrollIntoView();
  const { color, backgroundColor } = frames[0].getComputedStyle(page.body);
  document.body.textContent = "FOUND" + encodeURIComponent(JSON.stringify({
    color, backgroundColor,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    active: found("script, img, link, iframe, [onerror], [src]").length,
    loaded: frames[0].performance.getEntriesByType("resource").length,
    deadLinks: found("a").filter((link) => !page.getElementById(link.getAttribute("href").slice(1))).length,
    failures: found("article").length,
    lastOverflow: last.scrollWidth - last.clientWidth,
    last: last.textContent,
    counts: found(".counts").map((each) => each.textContent),
  }));
};
</script>`;

async function inBrowser(box, { isDark = false } = {}) {
  const { stdout: report } = await box.run(["--reporter", "html", "."]);
  box.write("report.html", report);
  box.write("probe.html", PROBE);
  const { stdout, stderr } = await box.exec([
    "chromium",
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--allow-file-access-from-files",
    `--user-data-dir=${box.path(".profile")}`,
    `--blink-settings=preferredColorScheme=${isDark ? 0 : 1}`,
    "--dump-dom",
    `file://${box.path("probe.html")}`,
  ], { env: { HOME: box.folder } });
  const [, found] = /FOUND(%7B[^<]*)/.exec(stdout) ?? assert.fail(stderr);
  return JSON.parse(decodeURIComponent(found));
}

const brightness = (color) => Math.max(...color.match(/\d+/g).map(Number));

Deno.test("in a browser, the HTML report holds users' text as text, fits a phone and follows dark mode", async () => {
  using box = new Sandbox({
    "rehearse.yaml": "baseline: known.json\n",
    "<img src=x>.md":
      shell("$ echo same", "same", "$ true", "$ echo new", "old") +
      "```sh\nunread\n```\n",
  });
  await box.run(["--update-baseline", "."]);
  box.write("z.md", shell(`$ echo '${HOSTILE}'`, "stale".repeat(30)));
  const dark = await inBrowser(box, { isDark: true });
  const light = await inBrowser(box);
  assert.deepEqual(light.counts, [
    "1 compared 1 only run 1 failed 1 known 1 unread",
    "1 compared 1 only run 1 known 1 unread",
    "1 failed",
  ]);
  assert.ok(
    light.last.includes(`\n- ${"stale".repeat(30)}\n+ ${HOSTILE}\n`),
    light.last,
  );
  for (
    const name of ["active", "loaded", "deadLinks", "overflow", "lastOverflow"]
  ) {
    assert.equal(light[name], 0, name);
  }
  assert.ok(
    brightness(light.backgroundColor) > 200 && brightness(light.color) < 80,
  );
  assert.ok(
    brightness(dark.backgroundColor) < 80 && brightness(dark.color) > 200,
  );
});

Deno.test("the HTML report holds each of 5,000 failures", async () => {
  const lines = Array.from({ length: 5000 }, (_, n) => `$ echo ${n}\nstale`);
  using box = new Sandbox({ "page.md": shell(...lines) });
  const { failures, last } = await inBrowser(box);
  assert.equal(failures, 5000);
  assert.match(last, /\+ 4999/);
});
