/** Makes the driver's requests for a pasted block, which runs as the file that node would take it for. */
import type { Pasted } from "../../src/core/session/driver.ts";
import type { Command } from "../repl/protocol.ts";
import { compileBlock, isGuarded } from "./compile.ts";
import {
  isFault,
  isImportMeta,
  linesOf,
  type Node,
  nodesIn,
  parseBlock,
  resultOf,
  type Syntax,
  TYPESCRIPT_TAG,
} from "./syntax.ts";
import { spanOf, watchablesIn } from "./watchable.ts";

function dialectOf({ source, statements }: Syntax, tag: string) {
  const nodes = statements.flatMap(nodesIn);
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
  return { isModule, isStrict, isTypeScript, hasTypes };
}

/** The expression of each watched line, with its id. */
function watchedNodes(
  { source, statements }: Syntax,
  watched: Pasted["watched"],
): Map<Node, number> {
  const lines = source.split("\n");
  const byPlace = new Map<string, Node | null | undefined>();
  for (const root of watched.length > 0 ? statements : []) {
    byPlace.set(`top ${spanOf(root, lines).to}`, resultOf(root));
    for (const { node, span } of watchablesIn(root, lines)) {
      byPlace.set(`${span.isLink ? "link" : "inner"} ${span.to}`, node);
    }
  }
  return new Map(watched.flatMap(({ id, kind, to }) => {
    const node = byPlace.get(`${kind} ${to}`);
    return node ? [[node, id]] : [];
  }));
}

/** Whether the code sets intervals, and each clears itself. */
function endsIntervals({ statements }: Syntax): boolean {
  const callsIn = (root: Node, name: string) =>
    nodesIn(root).filter((node) =>
      node.type === "CallExpression" && node.callee.type === "Identifier" &&
      node.callee.name === name
    );
  const intervals = statements.flatMap((root) => callsIn(root, "setInterval"));
  return intervals.length > 0 &&
    intervals.every((call) => callsIn(call, "clearInterval").length > 0);
}

/** Gives the function that makes each step's request. `pausedAt` is the line at which the block's program stands still. */
export function stepRequests(
  syntax: Syntax,
  { id, tag, watched: all }: Pasted,
) {
  const results = all.filter(({ isRemark }) => !isRemark);
  // A top-level result needs no watching, since it is its step's.
  const watched = all.filter(({ kind, isRemark }) =>
    kind !== "top" || isRemark
  );
  const stepIds = new Map(
    results.filter(({ kind }) => kind === "top").map(({ to, id }) => [to, id]),
  );
  const nodes = watchedNodes(syntax, watched);
  const dialect = dialectOf(syntax, tag);
  const mayAwaitIntervals = endsIntervals(syntax);
  const within = (from: number, to: number) =>
    syntax.statements.filter((node) =>
      linesOf(node).from >= from && linesOf(node).from < to
    );
  return ({ mode, switches }: Command, lines: Pasted, pausedAt: number) => {
    const { from, to, isLast } = lines;
    const awaitsIntervals = mayAwaitIntervals &&
      (results.length > 0 || !!switches?.showsOutput);
    const own = { id: stepIds.get(to), mode, from, to, isLast };
    const step = { ...switches, ...own, awaitsIntervals };
    if (mode === "end") return { step };
    // It goes on past skipped lines if it can, so that its functions see its later names.
    const goesOn = pausedAt !== -1 && pausedAt < to &&
      (from <= pausedAt || within(pausedAt, from).every(isGuarded));
    if (goesOn) return { step, goesOn };
    const [first, rest] = [within(from, to), within(from, Infinity)];
    // The imports at the top run singly, so that each fails at its own line.
    const isImport = first.every(({ type }) => type === "ImportDeclaration");
    const program = compileBlock(syntax.source, isImport ? first : rest, nodes);
    return {
      step,
      program: { ...program, ...dialect },
      block: { id, watched },
    };
  };
}
