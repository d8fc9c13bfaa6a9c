/** Bundles the source into chunks, so that what a run does not use is not even parsed. */
import { join } from "node:path";
import { DENO, run } from "./shell.ts";

export const IMPORT_MAP = "imports.json";

/** markdown-it imports these for inline text, which we never parse. The bundler would keep their 90 kB. */
const UNUSED_PACKAGES = ["entities", "mdurl", "uc.micro"];

const IMPORTED_CHUNK = /(?<=(?:from|import)"\.\/)chunk-\w+\.js/g;

/** For the browser platform, packages resolve to ES modules, which spares the start-up of `require`. */
async function split(entry: string, folder: string): Promise<void> {
  await run([
    DENO,
    "bundle",
    "--quiet",
    "--minify",
    "--code-splitting",
    "--platform=browser",
    "--external=node:*",
    ...UNUSED_PACKAGES.map((name) => `--external=${name}`),
    "--outdir",
    folder,
    entry,
  ]);
}

/**
 * The bundler makes a chunk for each set of entries that share code, so a run would start by
 * loading fifty. Once every entry imports all of those, a second pass makes them one.
 */
function shareFirstChunks(folder: string): void {
  const read = (name: string) => Deno.readTextFileSync(join(folder, name));
  // The bundler lists in an entry every chunk that it needs, however indirectly.
  const imports = (read("main.js").match(IMPORTED_CHUNK) ?? [])
    .map((name) => `import"./${name}";`).join("");
  for (const { name } of [...Deno.readDirSync(folder)]) {
    if (name.startsWith("chunk-")) continue;
    Deno.writeTextFileSync(join(folder, name), imports + read(name));
  }
}

/** Deno walks a module's whole graph at each `import()`, which is slower than reading a short page. */
function rememberImports(folder: string): void {
  for (const { name, isFile } of [...Deno.readDirSync(folder)]) {
    if (!isFile) continue;
    const path = join(folder, name);
    const text = Deno.readTextFileSync(path).replace(
      /\bimport\(("\.\/[\w-]+\.js")\)/g,
      "((globalThis.chunks??={})[$1]??=$&)",
    );
    Deno.writeTextFileSync(path, text);
  }
}

/** Writes `main.js`, its chunks and their import map. */
export async function bundle(folder: string): Promise<void> {
  const draft = join(folder, "draft");
  await split("src/main.ts", draft);
  shareFirstChunks(draft);
  await split(join(draft, "main.js"), folder);
  rememberImports(folder);
  const imports = Object.fromEntries(
    UNUSED_PACKAGES.map((name) => [name, "./unused.js"]),
  );
  Deno.writeTextFileSync(join(folder, IMPORT_MAP), JSON.stringify({ imports }));
  Deno.writeTextFileSync(join(folder, "unused.js"), "export let decodeHTML;");
}
