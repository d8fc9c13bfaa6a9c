/**
 * Turns statements into the body of a function, which `driver/scope.cjs` runs. Their declarations stay as
 * they are written, and are lent to later programs through accessors. `__rehearse` is the driver's.
 */
import {
  isExpression,
  isFunction,
  isImportMeta,
  linesOf,
  type Node,
  nodesIn,
  outerNodesIn,
  rangeOf,
  resultOf,
  type Syntax,
} from "./syntax.ts";

interface Import {
  readonly from: string;
  /** As in `with { type: "json" }`. */
  readonly type?: string;
  /** Each local name with the export that it takes, or with `*`. */
  readonly names: readonly (readonly string[])[];
}

interface Program {
  readonly code: string;
  readonly imports: readonly Import[];
  /** The names of its `var` and `function`, which at a prompt are global. */
  readonly vars: readonly string[];
  /** Names that it only calls, at once. Called through the scope, they would get that as `this`. */
  readonly callees: readonly string[];
  readonly isAsync: boolean;
}

/** The expressions to record, with their ids. */
type WatchedNodes = ReadonlyMap<Node, number>;

/** The fields that lead from a declaration, through its patterns, to the names that it binds. */
const TO_NAMES = /^(declarations|id|properties|elements|value|left|argument)$/;

function namesIn(node: Node | null): string[] {
  if (!node || ("declare" in node && node.declare)) return [];
  if (node.type === "Identifier") return [node.name];
  return Object.entries(node)
    .flatMap(([field, child]) => TO_NAMES.test(field) ? child : [])
    .flatMap(namesIn);
}

/** What a statement is without its `export`. */
function declarationOf(node: Node): Node {
  return "declaration" in node && node.declaration || node;
}

function varsIn(statement: Node): string[] {
  return outerNodesIn(statement).filter((node) =>
    node.type === "VariableDeclaration"
      ? node.kind === "var"
      : node.type === "FunctionDeclaration" && node === declarationOf(statement)
  ).flatMap(namesIn);
}

/** `export * from` loads its module too, and binds no name. */
function importsOf(node: Node): Import[] {
  const isType = (each: Node) =>
    ("importKind" in each && each.importKind === "type") ||
    ("exportKind" in each && each.exportKind === "type");
  if (!("attributes" in node && "source" in node) || !node.source) return [];
  const specifiers = node.type === "ImportDeclaration" ? node.specifiers : [];
  const names = specifiers.filter((each) => !isType(each)).map((each) => {
    const { name } = each.local;
    if (each.type === "ImportNamespaceSpecifier") return [name, "*"];
    if (each.type === "ImportDefaultSpecifier") return [name, "default"];
    const { imported } = each;
    return [name, "name" in imported ? imported.name : imported.value];
  });
  const type = node.attributes?.[0]?.value.value;
  return isType(node) ? [] : [{ from: node.source.value, type, names }];
}

function calleesIn(statements: readonly Node[]): string[] {
  const called = new Set<Node>(
    statements.flatMap(outerNodesIn)
      .flatMap((node) => node.type === "CallExpression" ? [node.callee] : []),
  );
  const uses = Map.groupBy(
    statements.filter(({ type }) => type !== "ImportDeclaration")
      .flatMap(nodesIn).filter((node) => node.type === "Identifier"),
    ({ name }) => name,
  );
  return [...uses].filter(([, all]) => all.every((use) => called.has(use)))
    .map(([name]) => name);
}

function awaits(root: Node): boolean {
  return outerNodesIn(root).some((node) =>
    node.type === "AwaitExpression" ||
    (node.type === "ForOfStatement" && node.await) ||
    (node.type === "VariableDeclaration" && node.kind === "await using")
  );
}

/** A call that tells the driver which watched expressions must run if this code does, or else nothing. */
function entering(root: Node, watched: WatchedNodes): string {
  if (watched.size === 0) return "";
  const ids = outerNodesIn(root).flatMap((node) => watched.get(node) ?? []);
  return ids.length > 0 ? `__rehearse.enter(${ids})` : "";
}

/** A statement as it can stand in a function. Its value goes to the driver's function `keeper`, if that is given. */
function codeOf(
  source: string,
  statement: Node,
  watched: WatchedNodes,
  keeper?: string,
): string {
  const own = declarationOf(statement);
  if (/^(Import|Export)/.test(own.type)) return "";
  const [start, end] = rangeOf(own);
  const letters = source.slice(start, end).split("");
  const wrap = (node: Node, before: string, after = "") => {
    const [from, to] = rangeOf(node);
    letters[from - start] = before + letters[from - start];
    letters[to - start - 1] += after;
  };
  // Innermost first, so that each wrapper goes around those inside it.
  for (const node of nodesIn(own).reverse()) {
    if (node.type === "ImportExpression" || isImportMeta(node)) {
      wrap(node, "__rehearse.");
    }
    const call = isFunction(node) && entering(node.body, watched);
    if (call && node.body.type === "BlockStatement") {
      // That is after any "use strict".
      wrap(node.body.body[0], `;${call};`);
    } else if (call) wrap(node.body, `(${call}, `, ")");
    // The recording of `a?.b()` in `a?.b().c()` would keep a missing `a` from skipping the rest.
    if (node.type === "OptionalMemberExpression" && watched.has(node.object)) {
      const dot = rangeOf(node.property)[0] - start - 1;
      if (!node.optional && letters[dot] === ".") letters[dot] = "?.";
    }
    if (!watched.has(node)) continue;
    // In a list, a promise is not awaited along with the function that gives it.
    const watch = awaits(node)
      ? `await __rehearse.watch(${watched.get(node)}, async`
      : `__rehearse.watch(${watched.get(node)},`;
    wrap(node, ` __rehearse.first(${watch} () => [(`, ")]))");
  }
  const result = resultOf(own);
  if (keeper && result) wrap(result, `__rehearse.${keeper}((`, "))");
  const isNameless = statement.type === "ExportDefaultDeclaration" &&
    !("id" in own && own.id);
  return isNameless ? `void (${letters.join("")})` : letters.join("");
}

function programOf(statements: readonly Node[], codes: string[]): Program {
  const vars = [...new Set(statements.flatMap(varsIn))];
  const declared = statements.map(declarationOf)
    .filter(({ type }) => /^(Variable|Class)Declaration$/.test(type));
  const accessors = [...new Set([...vars, ...declared.flatMap(namesIn)])].map((
    name,
  ) =>
    `get ${name}() { return ${name} }, set ${name}(__new) { ${name} = __new }`
  );
  return {
    code: [`__rehearse.declare({ ${accessors} })`, ...codes].join("\n;"),
    imports: statements.flatMap(importsOf),
    vars,
    callees: calleesIn(statements),
    isAsync: statements.some(awaits),
  };
}

function isDeclaration(node: Node): boolean {
  return /Declaration$|^TS/.test(node.type);
}

/** A command at a prompt, where a declaration has no value and a loop has one. */
export function compileCommand({ source, statements }: Syntax): Program {
  const codes = statements.map((node) => {
    const hasValue = node === statements.at(-1) && !isDeclaration(node);
    const keeper = hasValue && isExpression(node) ? "keep" : undefined;
    const code = codeOf(source, node, new Map(), keeper);
    return hasValue && !keeper && !awaits(node)
      ? `__rehearse.keep(eval(${JSON.stringify(code)}))`
      : code;
  });
  return programOf(statements, codes);
}

/** Whether its program can skip it, or go on after its error. Braces would end the scope of a `const`. */
export function isGuarded(node: Node): boolean {
  const own = declarationOf(node);
  if (own.type !== "VariableDeclaration") return !isDeclaration(node);
  return own.kind === "var" && !own.declare;
}

/** A statement of a block, behind the driver's `at`, which may pause the program or end it. */
function stepOf(source: string, node: Node, watched: WatchedNodes): string {
  const own = declarationOf(node);
  const isVariable = own.type === "VariableDeclaration" && !own.declare;
  const id = isVariable ? own.declarations.at(-1)?.id : undefined;
  // A declaration has no value, but `const n = 1 // => 1` plainly means its variable's.
  const code = id?.type === "Identifier"
    ? `${codeOf(source, node, watched)}\n;__rehearse.keep(${id.name})`
    : codeOf(source, node, watched, isVariable ? "keep" : "track");
  const { from } = linesOf(node);
  const whole = `${entering(own, watched)};${code}`;
  const guarded = isGuarded(node)
    ? `if (__rehearse.wants(${from})) try { ${whole} } catch (__error) { __rehearse.fail(__error) }`
    : whole;
  return `if (!__rehearse.at(${from})) return;${guarded}`;
}

/** Statements of a pasted block, with the one scope and lifetime of a file. */
export function compileBlock(
  source: string,
  statements: readonly Node[],
  watched: WatchedNodes,
): Program {
  return programOf(statements, [
    ...statements.map((node) => stepOf(source, node, watched)),
    "__rehearse.at(Infinity)",
  ]);
}
