/** Parses JavaScript and TypeScript. */
import type { ParseError, ParserOptions } from "@babel/parser";
import type { Comment, Function as FunctionNode, Node } from "@babel/types";
import { RehearseError } from "../../src/core/model/errors.ts";

export type { Comment, Node };

export interface Syntax {
  readonly source: string;
  /** The top-level statements, with any directive such as `"use strict"`, and without empty ones. */
  readonly statements: readonly Node[];
  readonly comments: readonly Comment[];
}

export interface Fault {
  readonly message: string;
  /** From 0. */
  readonly line: number;
  readonly index: number;
  /** Whether more lines might mend it. */
  readonly isOpen: boolean;
}

const SCRIPT: ParserOptions = { sourceType: "script" };
const COMMONJS: ParserOptions = { ...SCRIPT, allowReturnOutsideFunction: true };
const MODULE: ParserOptions = { sourceType: "module" };
const TYPESCRIPT: ParserOptions = { ...MODULE, plugins: ["typescript"] };

export const TYPESCRIPT_TAG = /^([cm]?ts|typescript)$/;

let parser: typeof import("@babel/parser") | undefined;

/** The parser is large, and many a page has `js` blocks that are not read. */
export async function loadParser(): Promise<void> {
  parser ??= await import("@babel/parser");
}

function parseWith(source: string, options: ParserOptions): Syntax | Fault {
  if (!parser) throw new RehearseError("JavaScript's parser is not loaded");
  try {
    // With the line's end, a fault at the last token differs from one at the end of the input.
    // The parser would count Unicode's separators as the ends of lines.
    const text = `${source.replace(/[\u2028\u2029]/g, " ")}\n`;
    const { program, comments } = parser.parse(text, {
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
      createImportExpressions: true,
      createParenthesizedExpressions: true,
      ...options,
    });
    const statements = [...program.directives, ...program.body]
      .filter(({ type }) => type !== "EmptyStatement");
    return { source, statements, comments: comments ?? [] };
  } catch (error) {
    // Too deep a nest of brackets gives a RangeError, with no place.
    const { message, pos = 0, loc, reasonCode = "" } = error as ParseError;
    return {
      message: message.replace(/\.? \(\d+:\d+\)$/, ""),
      line: (loc?.line ?? 1) - 1,
      index: pos,
      isOpen: pos > source.length ||
        /^Unterminated(Template|Comment)$/.test(reasonCode) ||
        (reasonCode === "UnterminatedString" && source.endsWith("\\")),
    };
  }
}

export function isFault(parsed: object): parsed is Fault {
  return "message" in parsed;
}

/** The first reading that succeeds, or else the fault of the one that got furthest. */
function parseAsAny(
  readings: readonly (readonly [source: string, ParserOptions])[],
): Syntax | Fault {
  const faults: Fault[] = [];
  for (const reading of readings) {
    const parsed = parseWith(...reading);
    if (!isFault(parsed)) return parsed;
    faults.push(parsed);
  }
  return faults.reduce((a, b) => b.index > a.index ? b : a);
}

export function parseBlock(source: string, tag = "js"): Syntax | Fault {
  const options = TYPESCRIPT_TAG.test(tag) ? [TYPESCRIPT] : [COMMONJS, MODULE];
  return parseAsAny(options.map((each) => [source, each]));
}

/** At a prompt, braces are an object if they can be. */
export function parseCommand(text: string): Syntax | Fault {
  const mayBeObject = /^\s*\{/.test(text) && !/;\s*$/.test(text);
  return parseAsAny([
    ...mayBeObject ? [[`0,${text}`, SCRIPT] as const] : [],
    [text, SCRIPT],
    [text, MODULE],
  ]);
}

/** Only its comments are wanted, so whatever a build step may take is let through. */
export function parseFile(source: string, path: string): Syntax | Fault {
  const dialects: ParserOptions["plugins"][] = /\.[cm]?ts$/i.test(path)
    ? [[["typescript", { dts: /\.d\.\w+$/i.test(path) }]]]
    : [["jsx"], ["jsx", "flow"]];
  return parseAsAny(dialects.map((plugins = []) => [source, {
    sourceType: "unambiguous",
    errorRecovery: true,
    attachComment: true,
    plugins: [...plugins, "decorators", "decoratorAutoAccessors"],
  }]));
}

export function rangeOf({ start, end }: Node | Comment): [number, number] {
  return [start ?? 0, end ?? 0];
}

/** The lines that it stands on, from 0. */
export function linesOf({ loc }: Node | Comment): { from: number; to: number } {
  return { from: (loc?.start.line ?? 1) - 1, to: loc?.end.line ?? 1 };
}

/** What stands before it on its first line, and after it on its last. */
export function textAround(node: Node | Comment, lines: readonly string[]) {
  const { from, to } = linesOf(node);
  const before = lines[from].slice(0, node.loc?.start.column);
  return { before, after: lines[to - 1].slice(node.loc?.end.column) };
}

export function isFunction(node: Node): node is FunctionNode {
  return "params" in node && "body" in node;
}

export function isImportMeta(node: Node): boolean {
  return node.type === "MetaProperty" && node.meta.name === "import";
}

function walk(root: Node, enters: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  const waiting = [root];
  for (let node; (node = waiting.pop());) {
    found.push(node);
    if (!enters(node)) continue;
    for (const child of Object.values(node).flat().reverse()) {
      if (typeof child?.type === "string") waiting.push(child);
    }
  }
  return found;
}

/** A node and all inside it, outermost first. */
export function nodesIn(root: Node): Node[] {
  return walk(root, () => true);
}

/** The same, but for the insides of functions, and of a class's `static` blocks. */
export function outerNodesIn(root: Node): Node[] {
  return walk(root, (node) => !isFunction(node) && node.type !== "StaticBlock");
}

/** The expression whose value a result comment on this statement shows. */
export function resultOf(node: Node): Node | null | undefined {
  switch (node.type) {
    case "Directive":
      return node.value;
    case "ExpressionStatement":
      return node.expression;
    case "ReturnStatement":
      return node.argument;
    case "VariableDeclaration":
      return node.declarations.at(-1)?.init;
    case "ExportNamedDeclaration":
      return node.declaration && resultOf(node.declaration);
  }
}

export function isExpression({ type }: Node): boolean {
  return type === "ExpressionStatement" || type === "Directive";
}
