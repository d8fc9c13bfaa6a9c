import type { Implementation } from "../src/core/adapter/adapter.ts";
import { shellSyntax } from "./posix/grammar.ts";
import { History } from "./posix/history.ts";
import { promptProtocol } from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";
import {
  bashLaunch,
  bashScript,
  MAY_BREAK_PROMPTS,
  REPAIR,
} from "./posix/bash_launch.ts";

/** What calls for the hook besides `MAY_BREAK_PROMPTS`: a prompt by name, a lasting redirection, or a name or command that is computed. */
const MAY_CHANGE_PROMPTS =
  /PS[12]|\$\{!|\bexec\s+(--\s+)?(\d*|&|\{\w+\})[<>]|\b(export|unset|declare|typeset|printf -v)\s[^=;|&]*[$`]|(^|[;&{]|\b(then|do))\s*(\$\(|`)/m;
/** With job control, which macOS's bash 3.2 starts with, a signal to the shell's group would reach no command. */
const ON_PIPES = "set +m; HISTIGNORE='*'";

export const bash: Implementation = {
  install: "install bash with your package manager, or pass --shell sh",
  sentinel: "{marker} {status}\\n",
  ...posixShell("bash"),
  onTerminal: async () => (await import("./terminal/shells.ts")).bashOnTerminal,
  driver(context) {
    return {
      ...bashLaunch(context),
      ...promptProtocol(context, {
        dialect: "bash",
        bootstrap: bashScript(context, "", ON_PIPES),
        history: new History(),
        closingLine: (command, redirection) =>
          `}<&233${redirection}${
            MAY_BREAK_PROMPTS.test(command) || MAY_CHANGE_PROMPTS.test(command)
              ? REPAIR
              : ""
          }`,
        isOneWrite: (command) =>
          !/[\n!]|^\s*(#|$)/.test(command) && !History.mayBeUsedBy(command) &&
          shellSyntax(command, "bash").kind === "complete",
      }),
    };
  },
};
