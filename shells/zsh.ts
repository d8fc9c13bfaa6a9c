import type { Implementation } from "../src/core/adapter/adapter.ts";
import { ErrorFile } from "../src/core/session/error_file.ts";
import { dollarQuote } from "./posix/notation.ts";
import { promptProtocol } from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";
import { zshLaunch } from "./posix/zsh_launch.ts";

/** zsh's secondary prompt names what is open: `for> `, `pipe dquote> `. */
const OPEN =
  "for|foreach|while|until|repeat|select|if|then|else|elif|elif-then|case|function|subsh|cursh|array|d?quote|bquote|cmdsubst|math(?:subst)?|braceparam|heredocd?|cond|pipe|errpipe|cmdand|cmdor";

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
