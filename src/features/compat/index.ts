import type { Block } from "../../core/model/blocks.ts";
import type { DocumentOptions } from "../../core/model/options.ts";
import type { Profile } from "../../core/read/context.ts";

/** pytest finds only prompts, and none in a stub. Any other file is checked as ever. */
function isForPytest(path: string, format: string, blocks: readonly Block[]) {
  return format !== "jsdoc" && !/\.pyi$/i.test(path) &&
    blocks.some((block) =>
      block.kind === "code" && block.lines.some((line) => /^\s*>>>/.test(line))
    );
}

/** The profile that the options name, or that a directive on the page calls for. `top` is the config's folder. */
export async function profileFor(
  path: string,
  format: string,
  blocks: readonly Block[],
  layers: readonly DocumentOptions[],
  top: string,
): Promise<Profile | undefined> {
  const name = layers.findLast(({ compat }) => compat)?.compat;
  if (name === "pytest" && isForPytest(path, format, blocks)) {
    const cwd = layers.findLast(({ cwd }) => cwd)?.cwd;
    return (await import("./pytest.ts")).pytestProfile(top, cwd);
  }
  const isMdoctest = format === "markdown" && (name === "mdoctest" ||
    blocks.some((block) =>
      block.kind === "comment" && /^-*\s*mdoctest\s*:/i.test(block.text)
    ));
  return isMdoctest ? (await import("./mdoctest.ts")).profile : undefined;
}
