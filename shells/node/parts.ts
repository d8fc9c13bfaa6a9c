/** The parts of a statement that may show a result of their own, as in `price: 2 * 3, //=> 6`. */
import type { Statement } from "../../src/core/adapter/adapter.ts";
import { isFunction, linesOf, type Node, nodesIn, yields } from "./syntax.ts";

const BEFORE_PART = /^\s*((\?|(\}\s*)?(else\s+)?if\s*\()\s*)?$/;
const AFTER_PART = /^\s*(,|\)\s*\{)?\s*(\/\/|$)/;

function isConsoleMethod(callee: Node): boolean {
  return callee.type === "MemberExpression" &&
    callee.object.type === "Identifier" && callee.object.name === "console";
}

function partsOf(node: Node): (Node | null)[] {
  switch (node.type) {
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      // What `console.log` prints of its one argument is the statement's result.
      return node.arguments.length === 1 && isConsoleMethod(node.callee)
        ? []
        : node.arguments;
    case "ArrayExpression":
      return node.elements;
    case "ObjectExpression":
      return node.properties;
    // A result after the last branch is that of the whole.
    case "ConditionalExpression":
      return [node.test, node.consequent];
    case "ArrowFunctionExpression":
      return node.body.type === "BlockStatement" ? [] : [node.body];
    case "IfStatement":
      return [node.test];
    default:
      return [];
  }
}

/** The arguments, elements and conditions in a statement that have their lines to themselves. */
export function partsIn(
  root: Node,
  lines: readonly string[],
): { node: Node; span: Statement }[] {
  return nodesIn(root).flatMap(partsOf).flatMap((part) => {
    if (!part?.loc) return [];
    const { from, to } = linesOf(part);
    const node = part.type === "ObjectProperty" ? part.value : part;
    const isAlone =
      BEFORE_PART.test(lines[from].slice(0, part.loc.start.column)) &&
      AFTER_PART.test(lines[to - 1].slice(part.loc.end.column));
    // `{ price }` and `...prices` cannot be wrapped, and a function's result is its body's.
    const hasValue = !("shorthand" in part && part.shorthand) &&
      node.type !== "SpreadElement" && !isFunction(node);
    return isAlone && hasValue && !yields(node)
      ? [{ node, span: { from, to, isLink: true } }]
      : [];
  });
}
