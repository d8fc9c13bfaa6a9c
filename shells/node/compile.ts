/**
 * Turns statements into the body of a function, which `driver/scope.cjs` runs. Their declarations stay as
 * they are written, and are lent to later programs through accessors. `__rehearse` is the driver's.
 */
import {
  isExpression,
  isFunction,
  linesOf,
  type Node,
  nodesIn,
  outerNodesIn,
  rangeOf,
  resultOf,
  type Syntax,
} from "./syntax.ts";

export interface Import {
  readonly from: string;
  readonly attributes: Record<string, string>;
  /** Each local name with the export that it takes; with none, it takes the whole module. */
  readonly names: readonly (readonly [local: string, exported?: string])[];
}

export interface Dialect {
  readonly isModule?: boolean;
  readonly isStrict?: boolean;
  /** Whether it has types for node to strip. */
  readonly hasTypes?: boolean;
  readonly isTypeScript?: boolean;
}

export interface Program extends Dialect {
  readonly code: string;
  readonly imports: readonly Import[];
  /** The names of its `var` and `function`, which at a prompt are global. */
  readonly vars: readonly string[];
  /** Names that it only calls, at once. Called through the scope, they would get that as `this`. */
  readonly callees: readonly string[];
  readonly isAsync: boolean;
  readonly isTyped?: boolean;
}

/** The expressions to record, with their ids. */
type WatchedNodes = ReadonlyMap<Node, number>;

/** Text to put in place of the source from `at` up to `end`. */
interface Edit {
  readonly at: number;
  readonly end: number;
  readonly text: string;
  /** Among edits at one place, the lowest goes first. */
  readonly rank: number;
}

/** Of two wrappers, the wider is the outer one; around the same node, `isOuter` decides. */
function around(
  node: Node,
  before: string,
  after: string,
  isOuter = true,
): Edit[] {
  const [at, end] = rangeOf(node);
  const rank = 1 / (end - at + (isOuter ? 0.5 : 0));
  return [
    { at, end: at, text: before, rank },
    { at: end, end, text: after, rank: -rank },
  ];
}

function replacing([at, end]: readonly number[], text: string): Edit[] {
  return [{ at, end, text, rank: 2 }];
}

function edited(source: string, node: Node, edits: readonly Edit[]): string {
  let [next, last] = rangeOf(node);
  let text = "";
  for (const edit of edits.toSorted((a, b) => a.at - b.at || a.rank - b.rank)) {
    text += source.slice(next, edit.at) + edit.text;
    next = edit.end;
  }
  return text + source.slice(next, last);
}

function awaits(root: Node): boolean {
  return outerNodesIn(root).some((node) =>
    node.type === "AwaitExpression" ||
    (node.type === "ForOfStatement" && node.await) ||
    (node.type === "VariableDeclaration" && node.kind === "await using")
  );
}

/** What a statement is without its `export`. */
function declarationOf(node: Node): Node {
  return "declaration" in node && node.declaration || node;
}

function namesIn(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap(namesIn);
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "ObjectProperty":
      return namesIn(pattern.value);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

function declaredBy(node: Node): string[] {
  if ("declare" in node && node.declare) return [];
  if (node.type === "VariableDeclaration") {
    return node.declarations.flatMap(({ id }) => namesIn(id));
  }
  return node.type === "FunctionDeclaration" || node.type === "ClassDeclaration"
    ? namesIn(node.id)
    : [];
}

function varsIn(statement: Node): string[] {
  return outerNodesIn(statement).filter((node) =>
    node.type === "VariableDeclaration"
      ? node.kind === "var"
      : node.type === "FunctionDeclaration" && node === declarationOf(statement)
  ).flatMap(declaredBy);
}

/** `export * from` loads its module too, and binds no name. */
function importsOf(node: Node): Import[] {
  const isImport = node.type === "ImportDeclaration";
  const isExport = node.type === "ExportAllDeclaration" ||
    node.type === "ExportNamedDeclaration";
  if (!(isImport || isExport) || !node.source) return [];
  if ((isImport ? node.importKind : node.exportKind) === "type") return [];
  const nameOf = (key: Node) =>
    key.type === "Identifier" ? key.name : "value" in key ? `${key.value}` : "";
  return [{
    from: node.source.value,
    attributes: Object.fromEntries(
      (node.attributes ?? []).map((
        { key, value },
      ) => [nameOf(key), value.value]),
    ),
    names: (isImport ? node.specifiers : []).flatMap(
      (each): Import["names"] => {
        const { name } = each.local;
        if (each.type === "ImportNamespaceSpecifier") return [[name]];
        if (each.type === "ImportDefaultSpecifier") return [[name, "default"]];
        return each.importKind === "type"
          ? []
          : [[name, nameOf(each.imported)]];
      },
    ),
  }];
}

function calleesIn(statements: readonly Node[]): string[] {
  const called = new Set<Node>(
    statements.flatMap(outerNodesIn)
      .flatMap((node) => node.type === "CallExpression" ? [node.callee] : []),
  );
  const uses = Map.groupBy(
    statements.flatMap((each) => nodesIn(each))
      .filter((node) => node.type === "Identifier"),
    ({ name }) => name,
  );
  return [...uses].filter(([, all]) => all.every((use) => called.has(use)))
    .map(([name]) => name);
}

/** A call that tells the driver which watched expressions must run if this code does, or else nothing. */
function entering(root: Node, watched: WatchedNodes): string {
  if (watched.size === 0) return "";
  const ids = outerNodesIn(root).flatMap((node) => watched.get(node) ?? []);
  return ids.length > 0 ? `__rehearse.enter(${ids})` : "";
}

function functionEdits(body: Node, watched: WatchedNodes): Edit[] {
  const call = entering(body, watched);
  if (!call) return [];
  if (body.type !== "BlockStatement") return around(body, `(${call}, `, ")");
  // That is after any "use strict".
  const [at] = rangeOf(body.body[0]);
  return [{ at, end: at, text: `;${call};`, rank: 0 }];
}

function watchEdits(node: Node, watched: WatchedNodes): Edit[] {
  const id = watched.get(node);
  if (id === undefined) return [];
  // In a list, a promise is not awaited along with the function that gives it.
  const call = awaits(node)
    ? `await __rehearse.watch(${id}, async`
    : `__rehearse.watch(${id},`;
  return around(node, ` __rehearse.first(${call} () => [(`, ")]))", false);
}

function ownEdits(source: string, node: Node, watched: WatchedNodes): Edit[] {
  const [start] = rangeOf(node);
  if (node.type === "ImportExpression") {
    return replacing([start, start], "__rehearse.");
  }
  if (isImportMeta(node)) return replacing(rangeOf(node), "__rehearse.meta");
  if (isFunction(node) && "body" in node && !Array.isArray(node.body)) {
    return functionEdits(node.body as Node, watched);
  }
  // The recording of `a?.b()` in `a?.b().c()` would keep a missing `a` from skipping the rest.
  const cutsChain = node.type === "OptionalMemberExpression" &&
    !node.optional && watched.has(node.object);
  if (!cutsChain) return [];
  const dot = rangeOf(node.property)[0] - 1;
  return source[dot] === "." ? replacing([dot, dot], "?") : [];
}

export function isImportMeta(node: Node): boolean {
  return node.type === "MetaProperty" && node.meta.name === "import";
}

/** A statement as it can stand in a function. `keep` gives the edits that hand its value to the driver. */
function codeOf(
  source: string,
  node: Node,
  watched: WatchedNodes,
  keep: (result: Node) => Edit[],
): string {
  const own = declarationOf(node);
  const isExport = /^Export/.test(node.type);
  if (node.type === "ImportDeclaration" || (isExport && own === node)) {
    return "";
  }
  const result = resultOf(own);
  const text = edited(source, own, [
    ...result ? keep(result) : [],
    ...nodesIn(own).flatMap((each) => [
      ...ownEdits(source, each, watched),
      ...watchEdits(each, watched),
    ]),
  ]);
  const isNameless = isExport && !/^TS/.test(own.type) &&
    !("id" in own ? own.id : own.type === "VariableDeclaration");
  return isNameless ? `void (${text})` : text;
}

function programOf(
  statements: readonly Node[],
  codes: readonly string[],
): Program {
  const vars = [...new Set(statements.flatMap(varsIn))];
  const names = [
    ...new Set([...vars, ...statements.map(declarationOf).flatMap(declaredBy)]),
  ];
  const accessors = names.map((name) =>
    `get ${name}() { return ${name} }, set ${name}(__new) { ${name} = __new }`
  );
  return {
    code: [`__rehearse.declare({ ${accessors.join(", ")} })`, ...codes]
      .join("\n;"),
    imports: statements.flatMap(importsOf),
    vars,
    callees: calleesIn(
      statements.filter(({ type }) => type !== "ImportDeclaration"),
    ),
    isAsync: statements.some(awaits),
  };
}

function isDeclaration(node: Node): boolean {
  return /Declaration$|^TS/.test(node.type);
}

/** A command at a prompt, where a declaration has no value and a loop has one. */
export function compileCommand({ source, statements }: Syntax): Program {
  const last = statements.findLast(({ type }) => type !== "EmptyStatement");
  const codes = statements.map((node) => {
    const isKept = node === last && isExpression(node);
    const code = codeOf(
      source,
      node,
      new Map(),
      (result) => isKept ? around(result, "__rehearse.keep((", "))") : [],
    );
    return node !== last || isKept || isDeclaration(node) || awaits(node)
      ? code
      : `__rehearse.keep(eval(${JSON.stringify(code)}))`;
  });
  return { ...programOf(statements, codes), isTyped: true };
}

/** A statement of a block, behind the driver's `at`, which pauses the program and may skip the statement. */
function stepOf(source: string, node: Node, watched: WatchedNodes): string {
  const own = declarationOf(node);
  const at = `__rehearse.at(${linesOf(node).from})`;
  const isVariable = own.type === "VariableDeclaration" && !own.declare;
  const id = isVariable ? own.declarations.at(-1)?.id : undefined;
  // A declaration has no value, but `const n = 1 // => 1` plainly means its variable's.
  const name = id?.type === "Identifier" && id.name;
  const keeper = `__rehearse.${isVariable ? "keep" : "track"}((`;
  const code = [
    entering(own, watched),
    codeOf(
      source,
      node,
      watched,
      (result) => name ? [] : around(result, keeper, "))"),
    ),
    name ? `${keeper}${name}))` : "",
  ].join("\n;");
  if (!isDeclaration(node) || (isVariable && own.kind === "var")) {
    return `if (${at}) try { ${code} } catch (__error) { __rehearse.fail(__error) }`;
  }
  // Braces would end a declaration's scope, so a skip or an error here ends the program.
  const isHoisted = /^(Function|Import|TS)/.test(own.type);
  return isHoisted ? `${at};${code}` : `if (!${at}) return;${code}`;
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
