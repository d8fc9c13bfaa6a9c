// Runs what ../compile.ts makes, and keeps the names that it declares.
const { builtinModules } = require("node:module");
const { dirname } = require("node:path");
const process = require("node:process");
const { Script } = require("node:vm");
const modules = require("./modules.cjs");
const { enter, watch } = require("./traces.cjs");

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

async function link({ from, attributes, names }, hasTypes) {
  const hasAttributes = Object.keys(attributes).length > 0;
  const namespace = await modules.importModule(
    from,
    hasAttributes ? { with: attributes } : undefined,
  );
  for (const [local, exported] of names) {
    const get = () => {
      if (!exported) return namespace;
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

function valueIn(holder, name) {
  try {
    return [holder[name]];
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

/** Lends a program's names to all later code, and gives a function that takes back those which it never set. */
function lend(accessors, vars, globals, refusesRedeclaring) {
  const owner = scope;
  const undos = Object.keys(accessors).map((name) => {
    const holder = globals.has(name) ? globalThis : owner;
    const accessor = Object.getOwnPropertyDescriptor(accessors, name);
    const earlier = Object.getOwnPropertyDescriptor(owner, name);
    const { get } = earlier ??
      Object.getOwnPropertyDescriptor(globalThis, name) ?? {};
    const declaration = `${vars.has(name) ? "var" : "let"} ${name};`;
    // Node's parser judges the new declaration below the old one, as its REPL would.
    if (refusesRedeclaring) {
      new Function((get?.declaration ?? "") + declaration);
    }
    accessor.get.declaration = declaration;
    delete owner[name];
    Reflect.defineProperty(holder, name, accessor);
    return () => {
      if (valueIn(accessors, name)) return;
      if (earlier) Object.defineProperty(owner, name, earlier);
      else delete owner[name];
    };
  });
  return () => undos.forEach((undo) => undo());
}

/** What `lend` gave for the last program. */
let takeBack = () => {};

function execute(program, hooks, filename) {
  const { code, vars, callees, isAsync, isStrict, isModule, hasTypes } =
    program;
  const globals = new Set(program.isTyped && scope === pageScope ? vars : []);
  const tools = {
    ...hooks,
    declare: (accessors) =>
      takeBack = lend(
        accessors,
        new Set(vars),
        globals,
        program.refusesRedeclaring,
      ),
    watch,
    enter,
    first: ([value]) => value,
    import: modules.importModule,
  };
  const given = new Map([
    ...callees.filter((name) => typeof valueIn(scope, name)?.[0] === "function")
      .map((name) => [name, (...args) => (0, scope[name])(...args)]),
    // As a parameter, a `var` that is declared again keeps its value.
    ...vars.map((name) => [
      name,
      valueIn(name in scope || !globals.has(name) ? scope : globalThis, name)
        ?.[0],
    ]),
  ]);
  const source = `(${isAsync ? "async " : ""}function __rehearse_program(${[
    ...given.keys(),
  ]}) { ${isStrict ? '"use strict"; ' : ""}${code}\n})`;
  const make = new Script(
    `(function (__rehearse) { with (arguments[1]) with (arguments[2]) return ${
      hasTypes ? modules.stripTypes(source) : source
    } })`,
    { filename: `REPL${++count}` },
  ).runInThisContext();
  const names = program.isTyped ? promptNames() : fileNames(filename, code);
  const action = make(tools, names, scope);
  const self = isModule ? undefined : names.exports ?? globalThis;
  driver.next = () => action.apply(self, [...given.values()]);
  canAbort = true;
  try {
    return NEXT.runInThisContext({ breakOnSigint: true, displayErrors: false });
  } finally {
    canAbort = false;
  }
}

const NEXT = new Script("__rehearse_driver.next()", { filename: __filename });

module.exports = {
  /** Gives a promise if the program must wait. `hooks` join what its code knows as `__rehearse`. */
  run(program, hooks) {
    const { imports, isModule, hasTypes, isTypeScript } = program;
    takeBack();
    takeBack = () => {};
    const filename = modules.placeBlock(isTypeScript);
    if (!isModule && imports.length === 0) {
      return execute(program, hooks, filename);
    }
    // A module runs in a promise's turn, so that its promises come before its ticks.
    return modules.metaOf(filename).then(async (meta) => {
      for (const each of imports) await link(each, hasTypes);
      return execute(program, { ...hooks, meta }, filename);
    });
  },
  canAbort: () => canAbort,
  /** Stops the program as Ctrl-C does, which no `catch` or `finally` sees. */
  abort() {
    process.kill(process.pid, "SIGINT");
    for (;;);
  },
};
