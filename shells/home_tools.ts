/** Where languages keep the toolchains and packages that a user has installed in the home folder. */
import { dirname, join, relative } from "node:path";
import type { Environment } from "../src/core/os/environment.ts";
import { entriesOf, statOf } from "../src/core/os/text_file.ts";

/** Version managers that look for their toolchains in the home, unless their variable is set. */
const MANAGERS = {
  RUSTUP_HOME: ".rustup",
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  VOLTA_HOME: ".volta",
};

/** `*` stands for a version. */
const PYTHON_SITES = [
  ".local/lib/*/site-packages",
  "Library/Python/*/lib/python/site-packages",
];
const GEM_FOLDERS = [".gem/ruby/*", ".local/share/gem/ruby/*"];

function foldersLike(patterns: readonly string[], home: string): string[] {
  return patterns.flatMap((pattern) => {
    const [above, below] = pattern.split("*");
    return entriesOf(join(home, above))
      .map(({ name }) => join(home, above, name, below));
  }).filter((folder) => statOf(folder)?.isDirectory);
}

function managersIn(env: Environment): [name: string, folder: string][] {
  return Object.entries(MANAGERS)
    .map(([name, usual]): [string, string] => [
      name,
      env[name] || join(env.HOME, usual),
    ])
    .filter(([, folder]) => statOf(folder)?.isDirectory);
}

/** The folders of the real home that the tools need. */
export function toolFolders(env: Environment): string[] {
  return env.HOME
    ? [
      ...managersIn(env).map(([, folder]) => folder),
      ...foldersLike([...PYTHON_SITES, ...GEM_FOLDERS], env.HOME),
    ]
    : [];
}

/** Makes `folder` stand in for a manager's. Its settings are copies, so `rustup default` harms no one. */
function standIn(real: string, folder: string): string {
  Deno.mkdirSync(folder);
  for (const { name, isFile } of entriesOf(real)) {
    const [from, to] = [join(real, name), join(folder, name)];
    if (isFile && name.endsWith(".toml")) Deno.copyFileSync(from, to);
    else Deno.symlinkSync(from, to);
  }
  return folder;
}

/** Lets programs in the new home read the real tools. What pip and gem install still goes to the new one. */
export function leadToTools(env: Environment, home: string): Environment {
  for (const site of foldersLike(PYTHON_SITES, env.HOME)) {
    const own = join(home, relative(env.HOME, site));
    Deno.mkdirSync(own, { recursive: true });
    Deno.writeTextFileSync(
      join(own, "real-home.pth"),
      `import site; site.addsitedir(${JSON.stringify(site)})\n`,
    );
  }
  const gems = foldersLike(GEM_FOLDERS, env.HOME);
  return {
    // The last colon keeps the default folders.
    ...gems.length > 0 && { GEM_PATH: env.GEM_PATH ?? `${gems.join(":")}:` },
    ...Object.fromEntries(
      managersIn(env).map((
        [name, real],
      ) => [name, standIn(real, join(dirname(home), name))]),
    ),
  };
}
