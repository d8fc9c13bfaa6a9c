import type { Block } from "../../core/model/blocks.ts";
import type { DocumentOptions } from "../../core/model/options.ts";
import type { Profile } from "../../core/read/context.ts";

interface ScannedFile {
  readonly path: string;
  /** The name of its format. */
  readonly format: string;
  readonly blocks: readonly Block[];
}

/** pytest finds only prompts, and none in a stub. Any other file is checked as ever. */
function isForPytest({ path, format, blocks }: ScannedFile): boolean {
  return format !== "jsdoc" && !/\.pyi$/i.test(path) &&
    blocks.some((block) =>
      block.kind === "code" && block.lines.some((line) => /^\s*>>>/.test(line))
    );
}

/** The profile that the options name, or that a directive on the page calls for. `top` is the config's folder. */
export async function profileFor(
  file: ScannedFile,
  layers: readonly DocumentOptions[],
  top: string,
): Promise<Profile | undefined> {
  const name = layers.findLast(({ compat }) => compat)?.compat;
  if (name === "pytest" && isForPytest(file)) {
    const cwd = layers.findLast(({ cwd }) => cwd)?.cwd;
    return (await import("./pytest.ts")).pytestProfile(top, cwd);
  }
  const isMdoctest = file.format === "markdown" && (name === "mdoctest" ||
    file.blocks.some((block) =>
      block.kind === "comment" && /^-*\s*mdoctest\s*:/i.test(block.text)
    ));
  return isMdoctest ? (await import("./mdoctest.ts")).profile : undefined;
}
