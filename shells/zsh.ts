import script from "./zsh.init.zsh" with { type: "text" };
import type { Implementation } from "../src/core/adapter/adapter.ts";
import { shellQuote } from "../src/core/os/quote.ts";
import type { LaunchContext } from "../src/core/session/driver.ts";
import { ErrorFile } from "../src/core/session/error_file.ts";
import { fillSentinel } from "../src/core/session/template.ts";
import { dollarQuote } from "./posix/notation.ts";
import {
  ASIDE,
  fillScript,
  promptProtocol,
  shellEnvironment,
  STAGES,
} from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";

/** zsh's secondary prompt names what is open: `for> `, `pipe dquote> `. */
const OPEN =
  "for|foreach|while|until|repeat|select|if|then|else|elif|elif-then|case|function|subsh|cursh|array|d?quote|bquote|cmdsubst|math(?:subst)?|braceparam|heredocd?|cond|pipe|errpipe|cmdand|cmdor";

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

export const zsh: Implementation = {
  install: "install it with `apt install zsh` or `brew install zsh`",
  sentinel: "builtin print -r {marker} {status}",
  status: "$?",
  ...posixShell({
    dialect: "zsh",
    continuation: `(?:(?:${OPEN}) ?)*>`,
    quote: dollarQuote,
    hasErrorTrap: true,
    mayShadowBuiltins: true,
  }),
  onTerminal: async () => (await import("./terminal/shells.ts")).zshOnTerminal,
  driver: (context) => ({
    ...zshLaunch(context),
    ...promptProtocol({
      adapter: context.adapter,
      dialect: "zsh",
      bootstrap: "",
      errorFile: new ErrorFile(context.scratchFolder),
    }),
  }),
};
