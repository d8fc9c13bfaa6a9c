/** How zsh is started, on pipes and on a terminal alike. */
import script from "../zsh.init.zsh" with { type: "text" };
import { shellQuote } from "../../src/core/os/quote.ts";
import type { LaunchContext } from "../../src/core/session/driver.ts";
import { ErrorFile } from "../../src/core/session/error_file.ts";
import { fillSentinel } from "../../src/core/session/template.ts";
import {
  ASIDE,
  fillScript,
  shellEnvironment,
  STAGES,
} from "./prompt_protocol.ts";

/** Writes the start-up file that makes the prompts marks, with `more` at its end. */
export function zshLaunch(
  { adapter, marker, env, scratchFolder }: LaunchContext,
  more = "",
) {
  // The script holds the marker in two pieces, so that `functions` does not print it.
  const [head, tail] = [marker[0], marker.slice(1)];
  const folder = scratchFolder();
  const fields = {
    HEAD: head,
    TAIL: tail,
    ASIDE,
    ERRORS: shellQuote(new ErrorFile(scratchFolder).path),
    STATUS: `${adapter.status ?? 0}${STAGES}\${(j:,:)pipestatus[1,40]}`,
    SENTINEL: fillSentinel(adapter, `${head}''${tail}`, "$__status"),
  };
  Deno.writeTextFileSync(`${folder}/.zshrc`, fillScript(script, fields) + more);
  return {
    argv: [
      ...adapter.command,
      "-d",
      "-i",
      "+Z",
      "+o",
      "promptsp",
      "+o",
      "promptcr",
    ],
    env: { ...shellEnvironment(env), ZDOTDIR: folder },
  };
}
