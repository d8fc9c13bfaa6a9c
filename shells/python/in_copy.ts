/** What Python needs in order to work in a copy of the project. */
import { dirname, join, resolve } from "node:path";
import source from "./import_hook.py" with { type: "text" };
import { statOf } from "../../src/core/os/text_file.ts";

/** An older Python would print a syntax error at each start. */
const LOADER = `import sys
if sys.version_info >= (3, 6): import rehearse_import_hook
`;

/**
 * Fills a folder with a hook that makes any Python import the project's modules from the copy.
 * Returns the search path that the folder must stand first in.
 */
export function writeImportHook(
  folder: string,
  root: string,
  originals: readonly string[],
): string {
  const write = (name: string, text: string) =>
    Deno.writeTextFileSync(join(folder, name), text);
  if (statOf(folder)) Deno.removeSync(join(folder, "layout"));
  else {
    Deno.mkdirSync(folder);
    write("sitecustomize.py", LOADER);
    write("rehearse_import_hook.py", source);
  }
  write("layout", [root, ...originals].join("\0"));
  return "PYTHONPATH";
}

/** The folder of the outermost package that holds a module. For any other file, its own folder. */
export function packageFolderOf(path: string): string {
  const isPackage = (folder: string) => statOf(join(folder, "__init__.py"));
  let folder = dirname(resolve(path));
  if (!/\.pyi?$/.test(path)) return folder;
  while (folder !== "/" && isPackage(dirname(folder))) folder = dirname(folder);
  return folder;
}
