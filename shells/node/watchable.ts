/** Finds the expressions inside a statement that may show a result of their own, as in `price: 2 * 3, //=> 6`. */
import type { Statement } from "../../src/core/adapter/adapter.ts";
import {
  isExpression,
  isFunction,
  linesOf,
  type Node,
  nodesIn,
  outerNodesIn,
  resultOf,
  textAround,
} from "./syntax.ts";

const BEFORE_PART = /^\s*((\?|(\}\s*)?(else\s+)?if\s*\()\s*)?$/;
const AFTER_PART = /^\s*(,|\)\s*\{)?\s*(\/\/|$)/;
const NO_CODE = /^\s*(\/\/|\/\*((?!\*\/).)*(\*\/\s*)?$|$)/;

interface Watchable {
  readonly node: Node;
  readonly span: Statement;
}

/** A statement's lines. In a style without semicolons, the one that opens the next line is not its own. */
export function spanOf(node: Node, lines: readonly string[]): Statement {
  const { from, to } = linesOf(node);
  const isEarlier = lines[to - 1].slice(0, node.loc?.end.column).trim() === ";";
  const end = isEarlier
    ? nodesIn(node).filter((part) => part.end !== node.end)
      .reduce((end, part) => Math.max(end, linesOf(part).to), from + 1)
    : to;
  return { from, to: end, isExpression: isExpression(node) };
}

/** A statement's value, if the statement ends its line. */
function statementAt(statement: Node, lines: readonly string[]): Watchable[] {
  const node = resultOf(statement);
  if (!node || statement.type === "Directive") return [];
  const span = spanOf(statement, lines);
  const endsLine = NO_CODE.test(textAround(statement, lines).after) ||
    span.to < linesOf(statement).to;
  return endsLine ? [{ node, span }] : [];
}

/** The chain so far, if this takes a member of it on a later line, as `.filter` does below `list.map(f)`. */
function linkBefore(member: Node, lines: readonly string[]): Watchable[] {
  if (!("object" in member && "computed" in member)) return [];
  const { object: node, property, computed } = member;
  const { to } = linesOf(node);
  const isLink = !computed && node.type !== "Super" &&
    linesOf(property).from >= to && NO_CODE.test(textAround(node, lines).after);
  // A link's lines begin with the name of its last method.
  const last = "callee" in node ? node.callee : node;
  const { from } = linesOf("property" in last ? last.property : node);
  const span = { from, to, isExpression: true, isLink: true };
  return isLink ? [{ node, span }] : [];
}

function partsOf(node: Node): (Node | null)[] {
  if ("arguments" in node) {
    const { object } = node.callee.type === "MemberExpression"
      ? node.callee
      : {};
    // What `console.log` prints of its one argument is the statement's result.
    const isLogged = object?.type === "Identifier" && object.name === "console";
    return isLogged && node.arguments.length === 1 ? [] : node.arguments;
  }
  switch (node.type) {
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

/** An argument, an element or a condition, if it has its lines to itself. */
function partAt(part: Node, lines: readonly string[]): Watchable[] {
  const node = part.type === "ObjectProperty" ? part.value : part;
  const { before, after } = textAround(part, lines);
  // `{ price }` and `...prices` cannot be wrapped, and a function's result is its body's.
  const hasValue = !("shorthand" in part && part.shorthand) &&
    node.type !== "SpreadElement" && !isFunction(node);
  return hasValue && BEFORE_PART.test(before) && AFTER_PART.test(after)
    ? [{ node, span: { ...linesOf(part), isLink: true } }]
    : [];
}

export function watchablesIn(
  root: Node,
  lines: readonly string[],
): Watchable[] {
  return nodesIn(root).flatMap((each) => [
    ...partsOf(each).flatMap((part) => part ? partAt(part, lines) : []),
    ...linkBefore(each, lines),
    ...statementAt(each, lines),
  ]).filter(({ node }) =>
    // A watched expression is wrapped in a function, which cannot yield for it.
    node !== resultOf(root) &&
    !outerNodesIn(node).some(({ type }) => type === "YieldExpression")
  );
}
