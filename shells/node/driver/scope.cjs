// Runs what ../compile.ts makes, and keeps the names that it declares.
const { dirname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");
const modules = require("./modules.cjs");
const output = require("./output.cjs");
const { track } = require("./settle.cjs");

/** A page's names are not global, or its `const Map` would be every library's too. */
const pageScope = Object.create(null);
/** That, or the scope of one `@example`. */
let scope = pageScope;
/** Each module's exports, which the scopes of its examples inherit. */
const exportScopes = new WeakMap();
let count = 0;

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

/** What a file has besides the globals. */
function fileNames({ isTyped }) {
  const require = modules.requireModule;
  if (isTyped) return { __proto__: null, require };
  const __filename = modules.examplePath();
  if (require.main?.filename !== __filename) {
    require.main = { filename: __filename, exports: {} };
  }
  const { main: module } = require;
  const [__dirname, { exports }] = [dirname(__filename), module];
  return { __proto__: null, require, module, exports, __filename, __dirname };
}

function execute(program, trace) {
  const { code, vars, callees, isAsync, isStrict, isModule, hasTypes } =
    program;
  const globals = new Set(program.isTyped && scope === pageScope ? vars : []);
  const filename = modules.examplePath();
  const tools = {
    value: undefined,
    declare(accessors) {
      for (const name of Object.keys(accessors)) {
        const accessor = Object.getOwnPropertyDescriptor(accessors, name);
        delete scope[name];
        Reflect.defineProperty(
          globals.has(name) ? globalThis : scope,
          name,
          accessor,
        );
      }
    },
    track: trace ? track : (value) => value,
    watch: output.watch,
    expect: output.expect,
    first: ([value]) => value,
    import: modules.importModule,
    meta: {
      url: pathToFileURL(filename).href,
      filename,
      dirname: dirname(filename),
    },
  };
  // As a parameter, a `var` that is declared again keeps its value.
  const given = new Map([
    ...callees.filter((name) => name in scope).map((
      name,
    ) => [name, valueIn(scope, name)])
      .filter(([, found]) => found),
    ...vars.map((name) => [
      name,
      valueIn(name in scope || !globals.has(name) ? scope : globalThis, name),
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
  const action = make(tools, fileNames(program), scope);
  const values = [...given.values()].map((found) => found?.[0]);
  driver.next = () => action.apply(isModule ? undefined : globalThis, values);
  const ended = output.as(
    trace,
    () => NEXT.runInThisContext({ breakOnSigint: true, displayErrors: false }),
  );
  const ending = () => ({ value: tools.value });
  return isAsync ? ended.then(ending) : ending();
}

const NEXT = new Script("__rehearse_driver.next()", { filename: "[eval]" });

module.exports = {
  /** Gives `{ value }`, or a promise of that if the program must wait. */
  run(program, trace) {
    const { functions, imports, names, fixedName, hasTypes } = program;
    if (
      names.includes(fixedName) &&
      (fixedName in scope || fixedName in globalThis)
    ) {
      throw new SyntaxError(
        `Identifier '${fixedName}' has already been declared`,
      );
    }
    if (functions) execute(functions, trace);
    if (imports.length === 0) return execute(program, trace);
    return output.as(trace, async () => {
      for (const each of imports) await link(each, hasTypes);
      return execute(program, trace);
    });
  },
  /** Forgets the names whose declarations failed. */
  dropUnset(names) {
    for (const name of names) if (!valueIn(scope, name)) delete scope[name];
  },
};
