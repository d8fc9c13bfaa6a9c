import type { Pasted } from "../../src/core/session/driver.ts";
import {
  compileBlock,
  type Dialect,
  isImportMeta,
  type Program,
} from "./compile.ts";
import { spanOf, watchableIn } from "./outline.ts";
import { partsIn } from "./parts.ts";
import {
  isFault,
  linesOf,
  type Node,
  nodesIn,
  parseBlock,
  resultOf,
  type Syntax,
  TYPESCRIPT_TAG,
} from "./syntax.ts";

/** A pasted block, as the file that node would take it for. */
export class ParsedBlock {
  /** Whether it sets intervals, and each clears itself. */
  readonly endsIntervals: boolean;
  readonly #dialect: Dialect;
  readonly #source: string;
  readonly #statements: readonly Node[];
  readonly #watched: ReadonlyMap<Node, number>;

  constructor({ source, statements: all }: Syntax, { tag, watched }: Pasted) {
    const statements = all.filter(({ type }) => type !== "EmptyStatement");
    const nodes = statements.flatMap((root) => nodesIn(root));
    const isModule = /^m[jt]s$/.test(tag) || nodes.some(isImportMeta) ||
      statements.some(({ type }) => /^(Import|Export)/.test(type));
    const isStrict = isModule ||
      statements.some((node) =>
        node.type === "Directive" && node.value.value === "use strict"
      );
    const isTypeScript = TYPESCRIPT_TAG.test(tag);
    const hasTypes = isTypeScript &&
      (isFault(parseBlock(source)) ||
        nodes.some(({ type }) => type.startsWith("TS")));
    this.#dialect = { isModule, isStrict, hasTypes, isTypeScript };
    this.#source = source;
    this.#statements = statements;
    const intervals = callsIn(nodes, "setInterval");
    this.endsIntervals = intervals.length > 0 &&
      intervals.every((call) =>
        callsIn(nodesIn(call), "clearInterval").length > 0
      );
    this.#watched = watchedNodes(statements, source.split("\n"), watched);
  }

  /** The program that begins with these lines. The imports at the top run singly, so that each fails at its own line. */
  programFor({ from, to }: Pasted): Program {
    const rest = this.#statements.filter((node) => linesOf(node).from >= from);
    const own = rest.filter((node) => linesOf(node).from < to);
    const isImport = own.every(({ type }) => type === "ImportDeclaration");
    return {
      ...compileBlock(this.#source, isImport ? own : rest, this.#watched),
      ...this.#dialect,
    };
  }
}

/** The expression of each watched line. A top-level result needs none, since it is its step's. */
function watchedNodes(
  statements: readonly Node[],
  lines: readonly string[],
  watched: Pasted["watched"],
): Map<Node, number> {
  const wanted = watched.filter(({ kind, isRemark }) =>
    kind !== "top" || isRemark
  );
  const byPlace = new Map<string, Node | null | undefined>();
  for (const root of wanted.length > 0 ? statements : []) {
    byPlace.set(`top ${spanOf(root, lines).to}`, resultOf(root));
    const inner = [...partsIn(root, lines), ...watchableIn(root, lines)];
    for (const { node, span } of inner) {
      byPlace.set(`${span.isLink ? "link" : "inner"} ${span.to}`, node);
    }
  }
  return new Map(wanted.flatMap(({ id, kind, to }) => {
    const node = byPlace.get(`${kind} ${to}`);
    return node ? [[node, id]] : [];
  }));
}

function callsIn(nodes: readonly Node[], name: string): Node[] {
  return nodes.filter((node) =>
    node.type === "CallExpression" && node.callee.type === "Identifier" &&
    node.callee.name === name
  );
}
