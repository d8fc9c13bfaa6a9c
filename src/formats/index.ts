/** Every format, by the name that options give it. Each is loaded when a file needs it. */
export const FORMATS = {
  markdown: {
    ending: /\.(md|markdown|mdown|mkd|mdx)$/i,
    load: () => import("./markdown.ts"),
  },
};

export type FormatName = keyof typeof FORMATS;

/** A file is read by its ending, and any other ending is Markdown. */
export function formatNameOf(path: string): FormatName {
  const names = Object.keys(FORMATS) as FormatName[];
  return names.find((name) => FORMATS[name].ending.test(path)) ?? "markdown";
}
