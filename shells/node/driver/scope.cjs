// Runs what ../compile.ts makes, and keeps the names that it declares.
const { builtinModules } = require("node:module");
const { dirname } = require("node:path");
const process = require("node:process");
const { setInterval, clearInterval } = require("node:timers");
const { isPromise } = require("node:util").types;
const { Script } = require("node:vm");
const modules = require("./modules.cjs");
const { enter, running, watch, within } = require("./traces.cjs");

/** A page's names are not global, or its `const Map` would be every library's too. */
const pageScope = Object.create(null);
/** That, or the scope of one `@example`. */
let scope = pageScope;
/** Each module's exports, which the scopes of its examples inherit. */
const exportScopes = new WeakMap();
let count = 0;
/** Whether the running code was called by `NEXT`, and has not awaited since. */
let canAbort = false;

/** The one global that the driver adds. A script takes its function from here, so that Ctrl-C can stop it. */
const driver = {
  /** Starts an `@example` of the file at `path`, whose default export it knows as `name`. */
  async enter(path, name) {
    const { namespace, title } = await modules.enter(path);
    const main = namespace.default;
    if (!exportScopes.has(namespace)) {
      scope = Object.create(pageScope);
      const isSpread = Object(main) === main && modules.isCommonJs(namespace);
      for (const holder of isSpread ? [main, namespace] : [namespace]) {
        for (const key of Object.keys(holder)) bind(key, () => holder[key]);
      }
      exportScopes.set(namespace, scope);
    }
    scope = Object.create(exportScopes.get(namespace));
    if (!("default" in namespace)) return;
    // Examples may also call it by its function's name, or as an import of it would be named.
    const likely = [
      typeof main === "function" ? main.name : "",
      title.replace(/[-.](\w)/g, (_, letter) => letter.toUpperCase()),
    ].filter((each) => each && !(each in scope || each in globalThis));
    for (const each of name ? [name, ...likely] : likely) {
      bind(each, () => main);
    }
  },
};
Object.defineProperty(globalThis, "__rehearse_driver", { value: driver });

function bind(name, get) {
  const set = () => {
    throw new TypeError("Assignment to constant variable.");
  };
  Object.defineProperty(scope, name, { get, set, configurable: true });
}

async function link({ from, type, names }, hasTypes) {
  const namespace = await modules.importModule(from, {
    with: type && { type },
  });
  for (const [local, exported] of names) {
    const get = () => {
      if (exported === "*") return namespace;
      if (exported in namespace) return namespace[exported];
      throw new SyntaxError(
        `The requested module '${from}' does not provide an export named '${exported}'`,
      );
    };
    // In TypeScript the name may be a type's, which is never read.
    if (!hasTypes) get();
    bind(local, get);
  }
}

/** Gives undefined also for a name whose declaration has not run. */
function valueIn(holder, name) {
  try {
    return { value: holder[name] };
  } catch {
    return undefined;
  }
}

/** What a prompt has besides the globals: each built-in module, until its name is given to something else. */
function promptNames() {
  const require = modules.requireModule;
  process.argv.length = 1;
  const names = { __proto__: null, require, module: { exports: {}, require } };
  for (const name of builtinModules) {
    if (name in names || name in globalThis || !/^[a-z]\w*$/.test(name)) {
      continue;
    }
    Object.defineProperty(names, name, {
      get: () => name in globalThis ? globalThis[name] : require(name),
      set: (value) => globalThis[name] = value,
    });
  }
  return names;
}

/** What a file has besides the globals. */
function fileNames(__filename, code) {
  const require = modules.requireModule;
  const exports = {};
  const module = require.main = { filename: __filename, exports };
  // Only for a block that asks, since libraries take it for a file that exists.
  process.argv[1] = code.includes("argv")
    ? __filename
    : process.mainModule.filename;
  const __dirname = dirname(__filename);
  return { __proto__: null, require, module, exports, __filename, __dirname };
}

/** Each takes back a name that the last program has lent, if it ended before it set that. */
let undos = [];

/** Lends a program's names to all later code. */
function lend(accessors, { vars, refusesRedeclaring }, varHolder) {
  const [owner, isVar] = [scope, new Set(vars)];
  undos = Object.keys(accessors).map((name) => {
    const accessor = Object.getOwnPropertyDescriptor(accessors, name);
    const earlier = Object.getOwnPropertyDescriptor(owner, name);
    const { get } = earlier ??
      Object.getOwnPropertyDescriptor(globalThis, name) ?? {};
    const declaration = `${isVar.has(name) ? "var" : "let"} ${name};`;
    // Node's parser judges the new declaration below the old one, as its REPL would.
    if (refusesRedeclaring) {
      new Function((get?.declaration ?? "") + declaration);
    }
    accessor.get.declaration = declaration;
    delete owner[name];
    Reflect.defineProperty(isVar.has(name) ? varHolder : owner, name, accessor);
    return () => {
      if (valueIn(accessors, name)) return;
      if (earlier) Object.defineProperty(owner, name, earlier);
      else delete owner[name];
    };
  });
}

function execute(program, hooks, filename) {
  const { code, vars, callees, isAsync, isStrict, isModule, hasTypes } =
    program;
  const varHolder = program.isTyped && scope === pageScope ? globalThis : scope;
  const parameters = new Map([
    ...callees.filter((name) =>
      typeof valueIn(scope, name)?.value === "function"
    ).map((name) => [name, (...args) => (0, scope[name])(...args)]),
    // As a parameter, a `var` that is declared again keeps its value.
    ...vars.map((name) => [
      name,
      valueIn(name in scope ? scope : varHolder, name)?.value,
    ]),
  ]);
  const source = `(${isAsync ? "async " : ""}function __rehearse_program(${[
    ...parameters.keys(),
  ]}) { ${isStrict ? '"use strict"; ' : ""}${code}\n})`;
  const text = hasTypes ? modules.stripTypes(source) : source;
  if (running.block) running.block.code += text;
  const make = new Script(
    `(function (__rehearse) { with (arguments[1]) with (arguments[2]) return ${text} })`,
    { filename: `REPL${++count}` },
  ).runInThisContext();
  const names = program.isTyped ? promptNames() : fileNames(filename, code);
  const declare = (accessors) => lend(accessors, program, varHolder);
  const first = ([value]) => value;
  const action = make({ ...hooks, declare, watch, enter, first }, names, scope);
  const self = isModule ? undefined : names.exports ?? globalThis;
  driver.next = () => action.apply(self, [...parameters.values()]);
  canAbort = true;
  try {
    return NEXT.runInThisContext({ breakOnSigint: true, displayErrors: false });
  } finally {
    canAbort = false;
  }
}

const NEXT = new Script("__rehearse_driver.next()", { filename: __filename });

function start(program, hooks) {
  const { imports, isModule, hasTypes, isTypeScript } = program;
  for (const undo of undos.splice(0)) undo();
  const filename = modules.placeBlock(isTypeScript);
  // `import()` and `import.meta` become members of `__rehearse`.
  const load = (name, options) => modules.importModule(name, options);
  const begin = () => execute(program, { ...hooks, import: load }, filename);
  if (!isModule && imports.length === 0) return begin();
  // A module runs in a promise's turn, so that its promises come before its ticks.
  return modules.metaOf(filename).then(async (meta) => {
    load.meta = meta;
    for (const each of imports) await link(each, hasTypes);
    return begin();
  });
}

function endingAt(error) {
  const isInterrupted = error?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
  return isInterrupted ? { isInterrupted } : { error };
}

module.exports = {
  /**
   * Runs a program, whose code finds `hooks` in `__rehearse`. Then it calls `done` with any `error`,
   * or with `isInterrupted`. It does so at once unless the program awaits.
   */
  run(program, hooks, done) {
    let promise;
    try {
      promise = within({}, () => start(program, hooks));
    } catch (error) {
      return done(endingAt(error));
    }
    if (!isPromise(promise)) return done({});
    // Node would exit under a promise that nothing can settle.
    const keeper = setInterval(() => {}, 1e6);
    return new Promise((resolve) => {
      running.endWait = resolve;
      promise.then(() => ({}), endingAt).then(resolve);
    }).finally(() => clearInterval(keeper)).then(done);
  },
  canAbort: () => canAbort,
  /** Stops the program as Ctrl-C does, which no `catch` or `finally` sees. */
  abort() {
    process.kill(process.pid, "SIGINT");
    for (;;);
  },
};
