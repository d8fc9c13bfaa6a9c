/** Runs rehearse as on macOS, where its own reads of /proc fail. */
for (
  const name of [
    "readTextFileSync",
    "readDirSync",
    "readLinkSync",
    "statSync",
    "openSync",
  ]
) {
  const real = Deno[name];
  Deno[name] = (path, ...rest) => {
    if (/^\/proc\b/.test(path)) throw new Deno.errors.NotFound(path);
    return real(path, ...rest);
  };
}
await import("../../src/main.ts");
