import type { Pasted } from "../../src/core/session/driver.ts";
import {
  compile,
  declarationOf,
  type Dialect,
  identifiersIn,
  importsOf,
  type Program,
} from "./compile.ts";
import { spanOf, watchableIn } from "./outline.ts";
import {
  isExpression,
  isFault,
  linesOf,
  type Node,
  nodesIn,
  parseBlock,
  type Syntax,
  TYPESCRIPT_TAG,
} from "./syntax.ts";

/** A pasted block, which runs statement by statement and yet behaves as one file. */
export class Block {
  /** Whether it sets intervals, and each clears itself. */
  readonly endsIntervals: boolean;
  readonly #dialect: Dialect;
  readonly #syntax: Syntax;
  readonly #watched = new Map<Node, number>();
  /** The statements that start on each line. */
  readonly #byLine: Map<number, Node[]>;
  /** The imports and functions that have not run yet. */
  readonly #imports: Set<Node>;
  #functions: Node[];

  constructor(syntax: Syntax, { tag, watched }: Pasted) {
    const { source, statements } = this.#syntax = syntax;
    const isModule = /^m[jt]s$/.test(tag) ||
      statements.some(({ type }) => /^(Import|Export)/.test(type));
    const isStrict = isModule ||
      statements.some((node) =>
        node.type === "Directive" && node.value.value === "use strict"
      );
    const hasTypes = TYPESCRIPT_TAG.test(tag) &&
      (isFault(parseBlock(source)) ||
        statements.some((root) =>
          nodesIn(root).some(({ type }) => type.startsWith("TS"))
        ));
    this.#dialect = { isModule, isStrict, hasTypes };
    const intervals = callsIn(statements, "setInterval");
    this.endsIntervals = intervals.length > 0 &&
      intervals.every((call) => callsIn([call], "clearInterval").length > 0);
    this.#byLine = Map.groupBy(statements, (node) => linesOf(node).from);
    this.#imports = new Set(
      statements.filter((node) => importsOf(node).length),
    );
    this.#functions = statements.filter(isHoisted);
    const lines = source.split("\n");
    const ids = new Map(watched.map(({ from, to }) => [`${from} ${to}`, to]));
    for (const root of watched.length > 0 ? statements : []) {
      for (const node of [root, ...watchableIn(root, lines)]) {
        const { from, to } = spanOf(node, lines);
        const isWatched = ids.has(`${from} ${to}`) &&
          (node !== root || isExpression(root));
        if (isWatched) this.#watched.set(node, to);
      }
    }
  }

  /** Its functions as a program of their own, so that they see the latest of each name. */
  takeFunctions(): Program | undefined {
    const functions = this.#functions.splice(0);
    return functions.length > 0 ? this.#compile(functions) : undefined;
  }

  /** The program for the statements on some lines, with all that a file would hoist above them. */
  programFor({ from, to }: Pasted): Program & { isExpression: boolean } {
    const own: Node[] = [];
    for (let line = from; line < to; line++) {
      own.push(...this.#byLine.get(line) ?? []);
    }
    const last = own.findLast(({ type }) => type !== "EmptyStatement");
    for (const node of own) this.#imports.delete(node);
    const used = new Set(identifiersIn(own).map(({ name }) => name));
    const imports = [...this.#imports].filter((node) =>
      linesOf(node).from >= to &&
      importsOf(node)[0].names.some(([local]) => used.has(local))
    );
    const statements = [
      ...imports,
      ...this.#functions.splice(0),
      ...own.filter((node) => !isHoisted(node)),
    ];
    return {
      ...this.#compile(statements, last),
      isExpression: last !== undefined && isExpression(last),
    };
  }

  #compile(statements: readonly Node[], last?: Node): Program {
    const options = { last, watched: this.#watched };
    return {
      ...compile(this.#syntax.source, statements, options),
      ...this.#dialect,
    };
  }
}

function callsIn(roots: readonly Node[], name: string): Node[] {
  return roots.flatMap((root) => nodesIn(root)).filter((node) =>
    node.type === "CallExpression" && node.callee.type === "Identifier" &&
    node.callee.name === name
  );
}

function isHoisted(node: Node): boolean {
  return declarationOf(node).type === "FunctionDeclaration";
}
