/** What any page needs to know of pasted blocks. Their reader, paste.ts, is loaded only for a page that has one. */
import { CONSOLE_TAG, SHELL_TAG } from "../../../shells/index.ts";
import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { BlockContext } from "./context.ts";
import { shellFor } from "./prompts.ts";

/** `#> 3`, `# => 3`, `#=>3` or `// -> 3`, after the comment's mark. */
export const ARROW = /^ *(?:[=-]?>(?: |$)|=>(?![=>]))/;

/** Whether a line seems to hold a result, for a block that is not parsed. */
export function mayShowResult(line: string, commentMark: string): boolean {
  return line.includes(commentMark) &&
    line.split(commentMark).slice(1).some((rest) => ARROW.test(rest));
}

/** The adapter that takes promptless blocks with this tag. One that `use` names comes first. */
export function pasteAdapterFor(
  tag: string,
  scope: BlockContext,
): ResolvedAdapter | undefined {
  const all = [...scope.adapters.values()];
  const named = all.find(({ languages }) => languages?.includes(tag));
  if (tag === "" || SHELL_TAG.test(tag) || CONSOLE_TAG.test(tag)) {
    // csh and fish would only be misread by the page's shell.
    return named && !scope.directive.options?.shell
      ? named
      : /^(t?c|fi)sh$/.test(tag)
      ? undefined
      : shellFor(tag, scope);
  }
  const takers = all.filter(({ tags }) => tags?.test(tag));
  return named ??
    takers.find(({ name }) => scope.settings.use.includes(name)) ??
    takers.find(({ isOptIn }) => !isOptIn) ?? takers[0];
}
