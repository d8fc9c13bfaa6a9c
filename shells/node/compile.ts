/**
 * Turns statements into the body of a function, which `driver/scope.cjs` runs. Their declarations stay as
 * they are written, and are lent to later statements through accessors. `__rehearse` is the driver's.
 */
import {
  isExpression,
  type Node,
  nodesIn,
  outerNodesIn,
  rangeOf,
  resultOf,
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
}

export interface Program extends Dialect {
  readonly code: string;
  readonly imports: readonly Import[];
  /** The names that it declares. */
  readonly names: readonly string[];
  /** Those of `var` and `function`, which at a prompt are global. */
  readonly vars: readonly string[];
  /** Names that it only calls, at once. Called through the scope, they would get that as `this`. */
  readonly callees: readonly string[];
  readonly isAsync: boolean;
}

export interface CompileOptions {
  /** The statement whose value is wanted. */
  readonly last?: Node;
  /** At a prompt, a declaration has no value and a loop has one. */
  readonly isTyped?: boolean;
  /** The statements to record, with their numbers. */
  readonly watched?: ReadonlyMap<Node, number>;
}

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
export function declarationOf(node: Node): Node {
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

export function importsOf(node: Node): Import[] {
  if (node.type !== "ImportDeclaration" || node.importKind === "type") {
    return [];
  }
  const nameOf = (key: Node) =>
    key.type === "Identifier" ? key.name : "value" in key ? `${key.value}` : "";
  return [{
    from: node.source.value,
    attributes: Object.fromEntries(
      (node.attributes ?? []).map((
        { key, value },
      ) => [nameOf(key), value.value]),
    ),
    names: node.specifiers.flatMap((each): Import["names"] => {
      const { name } = each.local;
      if (each.type === "ImportNamespaceSpecifier") return [[name]];
      if (each.type === "ImportDefaultSpecifier") return [[name, "default"]];
      return each.importKind === "type" ? [] : [[name, nameOf(each.imported)]];
    }),
  }];
}

export function identifiersIn(statements: readonly Node[]) {
  return statements.flatMap((each) => nodesIn(each))
    .filter((node) => node.type === "Identifier");
}

function calleesIn(statements: readonly Node[]): string[] {
  const called = new Set<Node>(
    statements.flatMap(outerNodesIn)
      .flatMap((node) => node.type === "CallExpression" ? [node.callee] : []),
  );
  const uses = Map.groupBy(identifiersIn(statements), ({ name }) => name);
  return [...uses].filter(([, all]) => all.every((use) => called.has(use)))
    .map(([name]) => name);
}

/** Code that tells the driver which watched statements must run if this one does. A function may be called later. */
function reaching(root: Node, watched: CompileOptions["watched"]): string {
  const ids = outerNodesIn(root).flatMap((node) => watched?.get(node) ?? []);
  return ids.length > 0 ? `__rehearse.expect(${ids});` : "";
}

function editsInside(root: Node, watched: CompileOptions["watched"]): Edit[] {
  return nodesIn(root).flatMap((node) => {
    const [start] = rangeOf(node);
    if (node.type === "ImportExpression") {
      return replacing([start, start], "__rehearse.");
    }
    if (node.type === "MetaProperty" && node.meta.name === "import") {
      return replacing(rangeOf(node), "__rehearse.meta");
    }
    const [id, result] = [watched?.get(node), resultOf(node)];
    if (id === undefined || !result) return [];
    // In a list, a promise is not awaited along with the function that gives it.
    const call = awaits(result)
      ? `await __rehearse.watch(${id}, async`
      : `__rehearse.watch(${id},`;
    return around(result, ` __rehearse.first(${call} () => [(`, ")]))", false);
  });
}

function codeOf(source: string, node: Node, options: CompileOptions): string {
  const { last, isTyped, watched } = options;
  const own = declarationOf(node);
  const isExport = /^Export/.test(node.type);
  if (node.type === "ImportDeclaration" || (isExport && own === node)) {
    return "";
  }
  const text = (more: readonly Edit[] = []) =>
    edited(source, own, [...more, ...editsInside(own, watched)]);
  const result = resultOf(own);
  if (isExpression(own) && result) {
    const keep = node === last ? "__rehearse.value = " : "";
    return text(around(result, `${keep}__rehearse.track((`, "))"));
  }
  const isDeclaration = /Declaration$|^TS/.test(own.type);
  const isNameless = isExport && !/^TS/.test(own.type) &&
    !("id" in own ? own.id : own.type === "VariableDeclaration");
  if (isNameless) return `void (${text()})`;
  if (node !== last) return text();
  if (isTyped) {
    return isDeclaration || awaits(own)
      ? text()
      : `__rehearse.value = eval(${JSON.stringify(text())})`;
  }
  // A declaration has no value, but `const n = 1 // => 1` plainly means its variable's.
  if (own.type !== "VariableDeclaration" || own.declare) return text();
  const { id } = own.declarations[own.declarations.length - 1];
  return id.type === "Identifier"
    ? `${text()}\n;__rehearse.value = ${id.name}`
    : text(result ? around(result, "__rehearse.value = (", ")") : []);
}

export function compile(
  source: string,
  statements: readonly Node[],
  options: CompileOptions,
): Program {
  const vars = [...new Set(statements.flatMap(varsIn))];
  const names = [
    ...new Set([...vars, ...statements.map(declarationOf).flatMap(declaredBy)]),
  ];
  const accessors = names.map((name) =>
    `get ${name}() { return ${name} }, set ${name}(__new) { ${name} = __new }`
  );
  return {
    code: [
      `__rehearse.declare({ ${accessors.join(", ")} })`,
      ...statements.map((node) =>
        reaching(node, options.watched) +
        codeOf(source, node, options)
      ),
    ].join("\n;"),
    imports: statements.flatMap(importsOf),
    names,
    vars,
    callees: calleesIn(
      statements.filter(({ type }) => type !== "ImportDeclaration"),
    ),
    isAsync: statements.some(awaits),
  };
}
