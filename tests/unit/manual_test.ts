import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { ROOT } from "../../scripts/shell.ts";

const read = (path) => Deno.readTextFileSync(join(ROOT, path));
const find = (pattern) => globSync(pattern, { cwd: ROOT });

const MANUAL = find("docs/**/*.md").filter((path) =>
  !/(architecture|performance)\.md$/.test(path)
);

/** The page's runs of text outside code blocks. A heading's run has `isHeading`. */
function proseOf(path) {
  return new MarkdownIt({ html: true }).parse(read(path), {}).flatMap((
    { type, children },
    at,
    tokens,
  ) =>
    type === "inline"
      ? { children, isHeading: tokens[at - 1].type === "heading_open" }
      : []
  );
}

/** As GitHub makes them. */
function anchorsOf(path) {
  return proseOf(path).filter(({ isHeading }) => isHeading).map((
    { children },
  ) =>
    children.map(({ content }) => content).join("").toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-")
  );
}

function linksOf(path) {
  return proseOf(path).flatMap(({ children }) => children)
    .flatMap((token) => token.attrGet("href") ?? [])
    .filter((href) => !/^https?:/.test(href))
    .map((href) => {
      const [file, anchor] = href.split("#");
      const target = file ? join(dirname(path), file) : path;
      return { path, target, anchor };
    });
}

Deno.test("every link of the docs leads to a file, and to a heading in it", () => {
  const links = find("{.,docs,examples}/*.md").flatMap(linksOf);
  assert.ok(links.length > 100);
  const broken = links.filter(({ target, anchor }) =>
    !existsSync(join(ROOT, target)) ||
    (anchor && !anchorsOf(target).includes(anchor))
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page of the manual", () => {
  const linked = linksOf("README.md").map(({ target }) => target);
  assert.deepEqual(MANUAL.filter((path) => !linked.includes(path)), []);
});

Deno.test("the manual has at most 16 pages and 16,000 words", () => {
  const words = MANUAL.flatMap((path) => read(path).match(/\S+/g)).length;
  assert.ok(MANUAL.length <= 16, `${MANUAL.length} pages`);
  assert.ok(words <= 16_000, `${words} words`);
});

Deno.test("each message on the troubleshooting page is in the source", () => {
  const source = find("{src,shells}/**/*.ts").map(read).join("\n");
  const messages = read("docs/troubleshooting.md")
    .match(/(?<=\*\*`).+?(?=`\*\*)/g);
  assert.ok(messages.length > 20);
  // A word in capitals stands for a value.
  const isPrinted = (message) =>
    message.split(/\b[A-Z]+\b/).every((part) => source.includes(part));
  assert.deepEqual(messages.filter((each) => !isPrinted(each)), []);
});

Deno.test("each path in the architecture is in the source", () => {
  const paths = read("docs/architecture.md")
    .match(/(?<=`)[\w/]+(\.(ts|py)|\/)(?=`)/g);
  const files = find("{src,shells,scripts}/**").map((path) => `/${path}`);
  assert.ok(paths.length > 50);
  assert.deepEqual(
    paths.filter((path) => !files.some((file) => file.includes(`/${path}`))),
    [],
  );
});
