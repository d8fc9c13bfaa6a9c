import { join } from "node:path";
import source from "./import_hook.py" with { type: "text" };
import { statOf } from "../../core/os/text_file.ts";
import type { Layout } from "./layout.ts";

/** An older Python would print a syntax error at each start. */
const LOADER = `import sys
if sys.version_info >= (3, 6): import rehearse_import_hook
`;

/** Fills a folder that, on PYTHONPATH, makes any Python import the project's modules from the copy. */
export function writePythonHook(folder: string, layout: Layout): void {
  const write = (name: string, text: string) =>
    Deno.writeTextFileSync(join(folder, name), text);
  if (statOf(folder)) Deno.removeSync(join(folder, "layout"));
  else {
    Deno.mkdirSync(folder);
    write("sitecustomize.py", LOADER);
    write("rehearse_import_hook.py", source);
  }
  write("layout", [layout.root, ...layout.originals].join("\0"));
}
