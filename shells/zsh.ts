import type { Implementation } from "../src/core/adapter/adapter.ts";
import { promptProtocol } from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";
import { zshLaunch } from "./posix/zsh_launch.ts";

export const zsh: Implementation = {
  install: "install it with `apt install zsh` or `brew install zsh`",
  sentinel: "builtin print -r {marker} {status}",
  ...posixShell("zsh"),
  onTerminal: async () => (await import("./terminal/shells.ts")).zshOnTerminal,
  driver: (context) => ({
    ...zshLaunch(context),
    ...promptProtocol(context, { dialect: "zsh", bootstrap: "" }),
  }),
};
