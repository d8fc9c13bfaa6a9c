import assert from "node:assert/strict";
import { onlyInstalls } from "../../src/guess/installing.ts";

for (
  const [block, wanted] of [
    ["pip install shop", true],
    ["$ npm install shop\nadded 1 package", true],
    ["# with yarn\nyarn add shop\n\n# with pnpm\npnpm add shop", true],
    ["sudo apt-get update && sudo apt-get install \\\n  shop", true],
    ["curl -fsSL https://example.invalid/get | sh", true],
    ["git clone URL\ncd shop\nmake\nsudo make install", true],
    ["python3 -m venv env\n. env/bin/activate\npip install -e .", true],
    ["%pip install shop", true],
    ["pip install shop\nshop init", false],
    ["pip install shop && echo fig >> list.txt", false],
    ["pip install shop\nbash seed.sh", false],
    ["npx shop init", false],
    ["git clone URL\ncd shop", false],
    ["sizes.append(2)", false],
    ["", false],
  ]
) {
  Deno.test(`${JSON.stringify(block)} only installs: ${wanted}`, () => {
    assert.equal(onlyInstalls(block.split("\n"), []), wanted);
  });
}

for (
  const [text, wanted] of [
    ["Installation", true],
    ["📦 Install", true],
    ["2. Installing on macOS", true],
    ["Installation using pip", true],
    ["How to install", true],
    ["Building from source", true],
    ["Installation and usage", false],
    ["install-tool", false],
    ["Installed packages", false],
    ["Uninstalling", false],
    ["After you install", false],
  ]
) {
  Deno.test(`what stands under "${text}" only installs: ${wanted}`, () => {
    const headings = [{ text: "shop" }, { text }, { text: "Linux" }];
    assert.equal(onlyInstalls(["shop login"], headings), wanted);
  });
}

Deno.test("a section on usage does not install, whatever it stands under", () => {
  const headings = [{ text: "Installing shop" }, { text: "Usage" }];
  assert.equal(onlyInstalls(["shop login"], headings), false);
});
