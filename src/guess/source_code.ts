import { basename } from "node:path";
import { FORMATS } from "../formats/index.ts";

/** The endings of programming languages, and of the data and style sheets beside them. */
const ENDINGS =
  `ada adb ads asm astro awk bash bat bats bzl c c++ cc cjs cl clj cljc cljs cmake cmd
  coffee cpp cr cs csh css cts cu cuh cxx d dart edn el elm erl ex exs f f03 f08 f77 f90 f95 fish
  fs fsi fsx gd gemspec gleam glsl go gradle graphql groovy h h++ hcl hh hpp hrl hs hx hxx idr ino
  ipynb java jl js json jsonc jsx ksh kt kts lean less lisp lua m mjs mk ml mli mm mojo mts nim nix
  nu odin pas php pl pm pp proto ps1 psm1 purs pxd pyw pyx r rake raku rb re res rkt rs s sass
  sc scala scm scss sh sml sol sql sv svelte swift tcl tf toml ts tsx v vala vb vhd vhdl vim vue wat
  xml yaml yml zig zsh`.split(/\s+/);

const NAMES =
  /^((GNU)?make|Docker|Container|Gem|Just|Jenkins|Rake|Vagrant)file$|^CMakeLists\.txt$/i;

function hasShebang(path: string): boolean {
  const start = new Uint8Array(2);
  try {
    // Opening a named pipe might never end.
    if (!Deno.statSync(path).isFile) return false;
    const file = Deno.openSync(path);
    file.readSync(start);
    file.close();
  } catch {
    return false; // Reading it as a document will say why.
  }
  return String.fromCharCode(...start) === "#!";
}

/** Whether this is a program that no format reads. As Markdown, the code below an example in it would pass for output. */
export function isSourceCode(path: string): boolean {
  if (Object.values(FORMATS).some(({ ending }) => ending.test(path))) {
    return false;
  }
  const name = basename(path);
  const ending = /.\.([^.]+)$/.exec(name.replace(/\.in$/, ""))?.[1];
  return NAMES.test(name) ||
    (ending ? ENDINGS.includes(ending.toLowerCase()) : hasShebang(path));
}
