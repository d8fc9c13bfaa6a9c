import script from "./zsh.init.zsh" with { type: "text" };
import type { ResolvedAdapter } from "../src/adapter/adapter.ts";
import { fillSentinel } from "../src/session/template.ts";
import { dollarQuote } from "./posix/notation.ts";
import {
  fillScript,
  promptProtocol,
  shellEnvironment,
} from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";

/** zsh's secondary prompt names what is open: `for> `, `pipe dquote> `. */
const OPEN =
  "for|foreach|while|until|repeat|select|if|then|else|elif|elif-then|case|function|subsh|cursh|array|d?quote|bquote|cmdsubst|math(?:subst)?|braceparam|heredocd?|cond|pipe|errpipe|cmdand|cmdor";

export const zsh: ResolvedAdapter = {
  name: "zsh",
  command: ["zsh"],
  install: "install it with `apt install zsh` or `brew install zsh`",
  languages: ["zsh"],
  sentinel: "builtin print -r {marker} {status}",
  status: "$?",
  ...posixShell({
    dialect: "zsh",
    continuation: `(?:(?:${OPEN}) ?)*>`,
    quote: dollarQuote,
    hasErrorTrap: true,
    plainInit: "setopt interactive_comments no_bang_hist",
  }),
  driver({ adapter, marker, env, scratchFolder }) {
    // The script holds the marker in two pieces, so that `functions` does not print it.
    const [head, tail] = [marker[0], marker.slice(1)];
    const folder = scratchFolder();
    Deno.writeTextFileSync(
      `${folder}/.zshrc`,
      fillScript(script, {
        HEAD: head,
        TAIL: tail,
        STATUS: adapter.status ?? "0",
        SENTINEL: fillSentinel(adapter, `${head}''${tail}`, "$__status"),
      }),
    );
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
      ...promptProtocol({ adapter, dialect: "zsh", bootstrap: "" }),
    };
  },
};
