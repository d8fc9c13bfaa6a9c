/** What a walk leaves out. git is asked; the .gitignore files are read only where it has no answer. */
import { dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { askGit } from "./git.ts";
import { realPathOf, statOf } from "./text_file.ts";

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

/** On macOS, git may spell a name otherwise than the disk does. */
function keyOf(path: string): string {
  return Deno.build.os === "darwin" ? path.normalize().toLowerCase() : path;
}

/** The files that git tracks or would add, and their folders. */
function listedByGit(folder: string): Set<string> | undefined {
  const names = askGit(folder, "ls-files", "-zco", "--exclude-standard");
  if (names === undefined) return undefined;
  const listed = new Set<string>();
  for (const name of names.split("\0")) {
    let key = keyOf(join(folder, name, "."));
    for (; !listed.has(key); key = dirname(key)) listed.add(key);
  }
  return listed;
}

function isRepository(folder: string): boolean {
  return statOf(join(folder, ".git")) !== undefined;
}

function gitIgnores(folder: string): boolean {
  const path = realPathOf(folder);
  return !isRepository(path) &&
    askGit(dirname(path), "check-ignore", "--no-index", path) !== undefined;
}

function newRules(): Ignore {
  return ignore({ ignorecase: false });
}

function isIgnoredBy(
  files: readonly IgnoreFile[],
  path: string,
  isFolder: boolean,
): boolean {
  for (const { folder, rules } of files.toReversed()) {
    const name = relative(folder, path) + (isFolder ? "/" : "");
    const { ignored, unignored } = rules.test(name);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The files that apply in a folder. Once it is entered, one that ignores it must let go of its contents. */
function filesInside(
  inner: string,
  above: readonly IgnoreFile[],
): IgnoreFile[] {
  const files = above.map(({ folder, rules }) => {
    const name = `${relative(folder, inner)}/`;
    if (!rules.ignores(name)) return { folder, rules };
    const atItsDepth = `!/${name.replace(/[^/]+/g, "*")}`;
    return { folder, rules: newRules().add(rules).add(atItsDepth) };
  });
  const own = join(inner, ".gitignore");
  if (!statOf(own)?.isFile) return files;
  const rules = newRules().add(Deno.readTextFileSync(own));
  return [...files, { folder: inner, rules }];
}

/** The files that apply in a folder, from the top of its repository down; undefined outside one. */
function filesDownTo(folder: string): IgnoreFile[] | undefined {
  if (isRepository(folder)) return filesInside(folder, []);
  const above = folder === "/" ? undefined : filesDownTo(dirname(folder));
  return above &&
    filesInside(folder, isIgnoredBy(above, folder, true) ? [] : above);
}

/** What is ignored in one folder. Paths are absolute. */
export class Ignored {
  private constructor(
    private readonly listed?: ReadonlySet<string>,
    /** Undefined where all that git does not list is ignored. */
    private readonly files?: readonly IgnoreFile[],
  ) {}

  static in(folder: string): Ignored {
    const listed = listedByGit(folder);
    // Whoever names an ignored folder wants what is in it.
    if (listed && !gitIgnores(folder)) return new Ignored(listed);
    const files = listed ? undefined : filesDownTo(folder);
    return new Ignored(listed, files ?? filesInside(folder, []));
  }

  has(path: string, isFolder: boolean): boolean {
    if (this.listed?.has(keyOf(path))) return false;
    if (this.files) return isIgnoredBy(this.files, path, isFolder);
    // git lists nothing from a folder that it cannot read, but the walk must report one.
    return !isFolder || statOf(`${path}/.`) !== undefined || gitIgnores(path);
  }

  inside(folder: string): Ignored {
    return isRepository(folder)
      ? Ignored.in(folder)
      : new Ignored(this.listed, this.files && filesInside(folder, this.files));
  }
}
