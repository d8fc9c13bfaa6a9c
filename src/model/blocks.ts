import type { DocumentOptions } from "./options.ts";
import type { Source, Splice } from "./source.ts";

/** What is to be done with a block, besides reading its prompts. */
export interface Directive {
  /** `path:line`, if someone wrote it. */
  readonly place?: string;
  readonly options?: DocumentOptions & {
    readonly "doctest-flags"?: readonly string[];
  };
  readonly requires?: readonly string[];
  readonly skip?: boolean;
  readonly reason?: string;
  readonly session?: string;
  readonly file?: string;
  readonly run?: boolean;
  readonly cmd?: string;
  readonly ext?: string;
  readonly script?: {
    readonly kind: "setup" | "teardown";
    readonly adapter?: string;
    /** Given if the script stands in the directive, which then takes no block. */
    readonly text?: string;
  };
}

export interface CodeBlock {
  readonly kind: "code";
  /** Where it opens, from 1. */
  readonly line: number;
  /** Its tag, in lower case. */
  readonly language: string;
  /** Without the prefixes of its containers. */
  readonly lines: readonly string[];
  /** The same, with the indentation that they share. */
  readonly rawLines: readonly string[];
  /** Where each line stands in the document, from 0. */
  readonly places: readonly number[];
  /** Whether its end seems to be forgotten, so that it may have swallowed prose. */
  readonly isUnclosed?: boolean;
  /** What the markup itself says about it. Any other directive wins over this. */
  readonly implied?: Directive;
}

export interface TextBlock {
  /** A `fault` is a place where the document cannot be read; its text says why. */
  readonly kind: "comment" | "prose" | "fault";
  readonly line: number;
  readonly text: string;
}

export type Block = CodeBlock | TextBlock;

/** A fence with such a tag quotes a page, so nothing in it is an example. */
export function isMarkdownTag(language: string): boolean {
  return /^(markdown|md|mdx|myst|gfm|commonmark|rmd)$/.test(language);
}

/** A kind of file: how to find its blocks, and how to change one. */
export interface Format {
  scan(source: Source, path: string): Block[];
  /** Turns changes to the lines of a block that it found into changes to the file's. */
  write(
    block: CodeBlock,
    changes: readonly Splice[],
    source: Source,
  ): Splice[] | { readonly refusal: string };
}
