import type { Format } from "../core/model/blocks.ts";
import { format as markdown } from "./markdown.ts";
import { loadPartsFor } from "./markdown/optional.ts";

export interface FormatEntry {
  readonly ending: RegExp;
  /** The ending of other files that it reads, but only if they are named: a walk passes over them. */
  readonly namedEnding?: RegExp;
  /** Whether a file in another encoding than UTF-8 surely holds no example. */
  readonly needsNoReading?: (text: string) => boolean;
  /** Given a file's text, it may leave out what that file does not need. */
  load(text?: string): Promise<{ format: Format }>;
  /** A directive as its files spell it, if they can. */
  directive(text: string): string | undefined;
  /** The variant of the adapters that reads and runs its examples. */
  readonly variant?: string;
  /** Whether its files are a program's modules, which share an interpreter in the folder where rehearse started. */
  readonly isModule?: boolean;
}

/** Every format, by the name that options give it. Each but Markdown is loaded when a file needs it. */
export const FORMATS: Record<string, FormatEntry> = {
  markdown: {
    ending: /\.(md|markdown|mdown|mkd|mdx)$/i,
    load: (text) => loadPartsFor(text).then(() => ({ format: markdown })),
    directive: (text) => `<!-- rehearse: ${text} -->`,
  },
  rst: {
    ending: /\.(rst|rest)$/i,
    load: () => import("./rst.ts"),
    directive: (text) => `.. rehearse: ${text}`,
    variant: "doctest",
  },
  asciidoc: {
    ending: /\.(adoc|asciidoc|asc)$/i,
    load: () => import("./asciidoc.ts"),
    directive: (text) => `// rehearse: ${text}`,
  },
  python: {
    ending: /\.py$/i,
    namedEnding: /\.pyi$/i,
    needsNoReading: (text) => !/>>>|```|\.\. +test/.test(text),
    load: () => import("./python.ts"),
    directive: (text) => text === "skip" ? "# doctest: +SKIP" : undefined,
    variant: "doctest",
    isModule: true,
  },
  jsdoc: {
    ending: /\.[cm]?[jt]s$/i,
    needsNoReading: (text) => !text.includes("@example"),
    async load() {
      await (await import("../../shells/node/syntax.ts")).loadParser();
      return import("./jsdoc.ts");
    },
    directive: (text) => `// rehearse: ${text}`,
    variant: "jsdoc",
    isModule: true,
  },
};

/** A file is read by its ending, and any other ending is Markdown. */
export function formatNameOf(path: string): string {
  const isFor = ({ ending, namedEnding }: FormatEntry) =>
    ending.test(path) || namedEnding?.test(path);
  return Object.keys(FORMATS).find((name) => isFor(FORMATS[name])) ??
    "markdown";
}
