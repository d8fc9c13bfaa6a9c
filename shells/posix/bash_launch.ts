/** How bash is started, on pipes and on a terminal alike. */
import { basename } from "node:path";
import script from "../bash.init.bash" with { type: "text" };
import { shellQuote } from "../../src/core/os/quote.ts";
import type { LaunchContext } from "../../src/core/session/driver.ts";
import { fillSentinel } from "../../src/core/session/template.ts";
import {
  asTyped,
  fillScript,
  hiddenMarker,
  MORE,
  shellEnvironment,
  STAGES,
  SYNCED,
} from "./prompt_protocol.ts";

export const MAY_BREAK_PROMPTS =
  /PROMPT_COMMAND|promptvars|\b(source|eval|vi|emacs)\b|(^|[\s;&|])\.\s/;
export const REPAIR = '; { \\__rehearse_repair "$_" && \\: "$_"; } >&- 2>&-';

/** Bash takes long options only before short ones, so ours go straight after its name. */
function withStartupOptions(command: readonly string[]): string[] {
  const at = command.findLastIndex((word) => basename(word).startsWith("bash"));
  const end = at === -1 ? command.length : at + 1;
  return [
    ...command.toSpliced(end, 0, "--norc", "--noprofile", "--noediting"),
    "-i",
  ];
}

export function bashLaunch({ adapter, env }: LaunchContext) {
  return {
    argv: withStartupOptions(adapter.command),
    env: { ...shellEnvironment(env), HISTFILE: "/dev/null" },
  };
}

/** The script that makes the prompts marks, and runs `beforePrompt` ahead of each. */
export function bashScript(
  { adapter, marker }: LaunchContext,
  beforePrompt: string,
  options = "",
): string {
  const prompt = (answer: string) =>
    shellQuote(fillSentinel(adapter, hiddenMarker(marker), answer));
  return fillScript(asTyped(script), {
    PS_ONE: prompt(`${adapter.status ?? 0}${STAGES}\${PIPESTATUS[*]:0:40}`),
    PS_TWO: prompt(MORE),
    SYNCED: prompt(SYNCED),
    BEFORE_PROMPT: beforePrompt,
    OPTIONS: options,
  });
}
