import type { Block } from "../../core/model/blocks.ts";
import type { DocumentOptions } from "../../core/model/options.ts";
import type { Profile } from "../../core/read/context.ts";

/** The profile that the options name, or that a directive on the page calls for. */
export async function profileFor(
  layers: readonly DocumentOptions[],
  blocks: readonly Block[],
): Promise<Profile | undefined> {
  const isWanted = layers.some(({ compat }) => compat) ||
    blocks.some((block) =>
      block.kind === "comment" && /^-*\s*mdoctest\s*:/i.test(block.text)
    );
  return isWanted ? (await import("./mdoctest.ts")).profile : undefined;
}
