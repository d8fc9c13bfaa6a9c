import type { Directive } from "./directive.ts";
import type { Source, Splice } from "./source.ts";

/** Another tool's mark for "do not run". */
export interface SkipMark {
  /** Why an example under it is skipped. */
  readonly reason: string;
  /** An expression for an adapter's `test`; if it is false, the examples run all the same. */
  readonly condition?: string;
  /** Given if it is for one command only: the line that this starts on, from 1. */
  readonly line?: number;
}

/** Says that a block's source is not what the reader of the built page sees. */
export interface Markup {
  /** Why it counts as unread, if it is an example. */
  readonly reason: string;
  /** The places, among its lines, of those that stand for other text. Absent if any may. */
  readonly includes?: ReadonlySet<number>;
  /** Whether the reader may well see those lines as they are, so that in a command they stay text. */
  readonly mayBeText?: boolean;
}

export interface CodeBlock {
  readonly kind: "code";
  /** Where it opens, from 1. */
  readonly line: number;
  /** Its tag, in lower case. */
  readonly language: string;
  /** All that its markup says beside the tag, such as `yaml title="a.yml"`. */
  readonly info?: string;
  /** Without the prefixes of its containers. */
  readonly lines: readonly string[];
  /** The same, with the indentation that they share. */
  readonly rawLines: readonly string[];
  /** Where each line stands in the document, from 0. */
  readonly places: readonly number[];
  /** Whether its end seems to be forgotten, so that it may have swallowed prose. */
  readonly isUnclosed?: boolean;
  /** Given if it runs only where a rule or a directive selects it: a sentence that says so. */
  readonly optIn?: string;
  /** Whether it may be only a quotation, so that its prompts alone do not make it run. */
  readonly mayBeQuoted?: boolean;
  /** Whether it is a program's text: it has no prompts or result comments, and shows no value. */
  readonly isPlainCode?: boolean;
  /** Why it cannot be read, though it is an example. */
  readonly unread?: string;
  /** Whether it only marks the place of an example that is unread. No rule or directive is meant for it. */
  readonly isStandIn?: boolean;
  /** The file that such a block stands for. It counts only if that holds an example. */
  readonly included?: string;
  /** Whether it is a notebook's cell, and so is code whatever its tag. */
  readonly isCell?: boolean;
  /** What the markup itself says about it. Any other directive wins over this. */
  readonly implied?: Directive;
  readonly marks?: readonly SkipMark[];
  readonly markup?: Markup;
  /** The comments that a site builder hides, and that its lines therefore lack. */
  readonly hiddenComments?: readonly string[];
}

/** A block whose lines need no dedenting. */
export function plainBlock(
  line: number,
  lines: readonly string[] = [],
  places: readonly number[] = [],
): CodeBlock {
  return { kind: "code", line, language: "", lines, rawLines: lines, places };
}

export interface TextBlock {
  /**
   * A `fault` is a place where the document cannot be read; its text says why.
   * A `break` is markup that parts two blocks without coming between a block and its directive.
   */
  readonly kind: "comment" | "prose" | "heading" | "break" | "fault";
  /** A heading's depth, from 1. */
  readonly level?: number;
  /** Given if the prose is a table, which may be a query's result. */
  readonly table?: CodeBlock;
  readonly line: number;
  readonly text: string;
}

export type Block = CodeBlock | TextBlock;

/** The script, written by a format, that gives a group's examples their names. */
export interface GroupSetup {
  /** Where the group opens, from 1. */
  readonly line: number;
  readonly adapter: string;
  readonly session?: string;
  readonly text: string;
  /** What messages call it, such as "importing the module". */
  readonly title: string;
  /** Whether later groups see the names that this one defines. */
  readonly isShared?: boolean;
}

/** Blocks that share their names: a whole page, or one docstring. With no setup, they go on from the group before. */
export interface ExampleGroup {
  readonly setup?: GroupSetup;
  readonly blocks: readonly Block[];
}

export function blocksIn(groups: readonly ExampleGroup[]): Block[] {
  return groups.flatMap(({ blocks }) => blocks);
}

/** A fence with such a tag quotes a page, so nothing in it is an example. */
export function isMarkdownTag(language: string): boolean {
  return /^(markdown|md|mdx|myst|gfm|commonmark|rmd)$/.test(language);
}

/** A kind of file: how to find its blocks, and how to change one. */
export interface Format {
  scan(source: Source, path: string): ExampleGroup[];
  /** The variant of the adapters for a file with these blocks, if its format has no fixed one. */
  variantFor?(blocks: readonly Block[]): string | undefined;
  /** Turns changes to the lines of a block that it found into changes to the file's. */
  write(
    block: CodeBlock,
    changes: readonly Splice[],
    source: Source,
  ): Splice[] | { readonly refusal: string };
}
