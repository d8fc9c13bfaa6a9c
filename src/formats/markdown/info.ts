/** MyST's directives whose argument is the language of their body. */
export const MYST_CODE = /^(code|code-block|code-cell|code-tab|sourcecode)$/;

/** `console`, from `console`, `Console title="x"`, `{ #id .console }` or `{code-block} console`. */
export function languageOf(info: string): string {
  const firstClass = /^\s*\{\s*#\S+\s+\.([\w+#-]+)/.exec(info)?.[1];
  if (firstClass) return firstClass.toLowerCase();
  const [first = "", second = ""] =
    info.toLowerCase().match(/[\w+#][\w+#-]*/g) ?? [];
  return info.trimStart().startsWith("{") && MYST_CODE.test(first)
    ? second
    : first;
}
