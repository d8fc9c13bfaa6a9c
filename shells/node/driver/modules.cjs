// Loads modules as a file in the working folder would, and the project under its own name.
const { existsSync, realpathSync } = require("node:fs");
const Module = require("node:module");
const { basename, dirname, join, parse, resolve } = require("node:path");
const process = require("node:process");
const { pathToFileURL } = require("node:url");
const { launchFolder, copyRoot } = require("./options.json");

// The flag lets `metaOf` resolve from another file. A child process is not to inherit it.
process.execArgv.pop();

const NEEDS_NEWER_NODE = (what, version) =>
  `${what} needs node ${version} or later, which can strip types, and this is ${process.version}: put a newer one on PATH, or set adapters.node.command`;

/** The name of the file that a block is taken to be. */
let fileName = "rehearse-block.js";
/** Where relative paths start, and where the project is looked for. */
let base = process.cwd();
let home = process.env.REHEARSE_DOC_DIR ?? base;

/** The `require` and `import` of the block's file, if that stood in this folder. */
function loaderIn(folder) {
  const path = join(folder, fileName);
  const file = new Module(path);
  file._compile(
    "module.exports = (name, options) => import(name, options)",
    path,
    "commonjs",
  );
  return { require: Module.createRequire(path), import: file.exports };
}

/** The named packages that hold a folder, the nearest first. */
function packagesAround(folder) {
  const path = join(folder, "package.json");
  // Unlike `require`, this leaves nothing in the cache that the page uses.
  const file = new Module(path);
  if (existsSync(path)) file.load(path);
  const { name, exports } = file.exports;
  return [
    ...name ? [{ name, exports, folder }] : [],
    ...dirname(folder) === folder ? [] : packagesAround(dirname(folder)),
  ];
}

/** Where to load a name from, and under what name there. */
function locate(name) {
  if (/^[./]|:/.test(name) || Module.isBuiltin(name)) return [base, name];
  const own = packagesAround(home)
    .find((each) => `${name}/`.startsWith(`${each.name}/`));
  // Node itself knows a package's own name only if it has `exports`.
  if (own?.exports) return [own.folder, name];
  if (own) {
    const path = own.folder + (name.slice(own.name.length) || "/");
    return [base, loaderIn(base).require.resolve(path), true];
  }
  const [packageName] = /^(@[^/]*\/)?[^/]*/.exec(name);
  const isNear = Module._nodeModulePaths(base)
    .some((folder) => existsSync(join(folder, packageName)));
  return [isNear ? base : home, name];
}

const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;

/** The files that a bundler tries for a path that names none: `./a.js` may be `./a.ts`, and `./a` that or `./a/index.ts`. */
function bundlerPaths(name, importer) {
  if (/\.[cm]?js$/.test(name)) return [name.replace(/js$/, "ts")];
  // Between two JavaScript files, node's own rule holds.
  const endings = TYPESCRIPT_FILE.test(importer) ? [".ts", ".js"] : [".ts"];
  const stems = /(^|\/)\.{0,2}$/.test(name)
    ? [name.replace(/\/?$/, "/index")]
    : [name, `${name}/index`];
  return stems.flatMap((stem) => endings.map((ending) => stem + ending));
}

function resolveAsBundler(name, context, next) {
  try {
    return next(name, context);
  } catch (error) {
    if (!/^(\.\.?(\/|$)|\/|file:|#)/.test(name)) throw error;
    for (const path of bundlerPaths(name, context.parentURL ?? "")) {
      try {
        return next(path, context);
      } catch {
        continue;
      }
    }
    throw error;
  }
}

const NAMED_IMPORTS = /(?<=^import\s*(?:[\w$]+\s*,\s*)?\{)[\w$\s,]*(?=\})/gm;
const COMMENT_LINES = /^[ \t]*(\/\*[^]*?\*\/|\/\/.*)/gm;

/** Drops the imported names that only types use, as tsc and bundlers do. Node would look for an export of that name. */
function loadAsBundler(url, context, next) {
  const loaded = next(url, context);
  if (loaded.format !== "module-typescript") return loaded;
  let code;
  try {
    code = stripTypes(`${loaded.source}`);
  } catch {
    return loaded; // Node reports the fault at its place, or has a flag that transforms it.
  }
  const rest = code.replace(NAMED_IMPORTS, "").replace(COMMENT_LINES, "");
  const used = new Set(rest.match(/[\w$]+/g));
  const source = code.replace(NAMED_IMPORTS, (list) =>
    list.replace(
      /(?:[\w$]+\s+as\s+)?([\w$]+)\s*,?/g,
      (whole, name) => used.has(name) ? whole : whole.replace(/./g, " "),
    ));
  return { ...loaded, source };
}

let loadHook;

// Every node that can import TypeScript has this.
Module.registerHooks?.({
  resolve(name, context, next) {
    const found = resolveAsBundler(name, context, next);
    // Only when it is needed, since a hook changes how node imports CommonJS.
    if (TYPESCRIPT_FILE.test(found.url)) {
      loadHook ??= Module.registerHooks({ load: loadAsBundler });
    }
    return found;
  },
});

async function importModule(given, options) {
  const [folder, name, isPath] = locate(`${given}`);
  try {
    return await loaderIn(folder)
      .import(isPath ? pathToFileURL(name).href : name, options);
  } catch (error) {
    const isTypeScript = error?.code === "ERR_UNKNOWN_FILE_EXTENSION" &&
      /\.[cm]?ts$/.test(error.message);
    if (!isTypeScript) throw error;
    throw new Error(NEEDS_NEWER_NODE("importing TypeScript", "22.18"));
  }
}

function requireModule(given) {
  const [folder, name] = locate(given);
  return loaderIn(folder).require(name);
}
requireModule.resolve = (given) => {
  const [folder, name] = locate(given);
  return loaderIn(folder).require.resolve(name);
};
requireModule.cache = Module._cache;

/** The `import.meta` of the file that a block is taken to be, with the fields that this node gives one. */
async function metaOf(filename) {
  const { default: real } = await import(
    "data:text/javascript,export default import.meta"
  );
  return {
    __proto__: null,
    dirname: dirname(filename),
    filename,
    ..."main" in real && { main: true },
    resolve(given) {
      const [folder, name] = locate(`${given}`);
      return real.resolve(name, pathToFileURL(join(folder, fileName)).href);
    },
    url: pathToFileURL(filename).href,
  };
}

function stripTypes(code) {
  if (!Module.stripTypeScriptTypes) {
    throw new Error(NEEDS_NEWER_NODE("TypeScript", "22.13"));
  }
  const { emitWarning } = process;
  // It warns that it is experimental, which is no part of the example's output.
  process.emitWarning = () => {};
  try {
    return Module.stripTypeScriptTypes(code);
  } catch (error) {
    // Its stack quotes the driver's code.
    throw new SyntaxError(error.message);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Makes a documented file the place that examples stand in, and gives its exports and name, or its package's. */
async function enter(given) {
  const path = copyRoot + realpathSync(resolve(launchFolder, given));
  base = home = dirname(path);
  if (!/\.d\.[cm]?ts$/.test(path)) {
    const namespace = await importModule(pathToFileURL(path));
    return { namespace, title: parse(path).name };
  }
  const [own] = packagesAround(home);
  if (!own) throw new Error(`no package.json above ${given} names its package`);
  return { namespace: await importModule(own.name), title: basename(own.name) };
}

module.exports = {
  importModule,
  requireModule,
  metaOf,
  stripTypes,
  enter,
  isCommonJs: (namespace) =>
    Object.values(Module._cache).some((each) =>
      each.exports === namespace.default
    ),
  /** Takes the next block for a file in this language, and gives its path. */
  placeBlock(isTypeScript) {
    fileName = `rehearse-block.${isTypeScript ? "ts" : "js"}`;
    return join(base, fileName);
  },
};
