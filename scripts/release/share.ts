/** All that an archive holds besides the binary and the licences. */
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { jsonSchema } from "../schema.ts";
import { ROOT } from "../shell.ts";
import {
  bashCompletion,
  fishCompletion,
  zshCompletion,
} from "./completions.ts";
import { manPage } from "./man_page.ts";

const MANUAL = "doc/rehearse";

/** The manual, and all that it links to. */
const COPIED = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "LICENSE",
  "docs",
  "examples",
  "integrations",
];

/** Fills a folder as `/usr/share` is laid out, so that installing is one copy. */
export function writeShare(folder: string): void {
  const generated = {
    "man/man1/rehearse.1": manPage(),
    "bash-completion/completions/rehearse": bashCompletion(),
    "zsh/site-functions/_rehearse": zshCompletion(),
    "fish/vendor_completions.d/rehearse.fish": fishCompletion(),
    [`${MANUAL}/rehearse.schema.json`]: jsonSchema(),
  };
  for (const [name, text] of Object.entries(generated)) {
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    Deno.writeTextFileSync(join(folder, name), text);
  }
  for (const name of COPIED) {
    cpSync(join(ROOT, name), join(folder, MANUAL, name), {
      recursive: true,
      filter: (path) => !path.endsWith("__pycache__"),
    });
  }
}
