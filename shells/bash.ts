import { basename } from "node:path";
import script from "./bash.init.bash" with { type: "text" };
import type { Implementation } from "../src/core/adapter/adapter.ts";
import { shellQuote } from "../src/core/os/quote.ts";
import type { LaunchContext } from "../src/core/session/driver.ts";
import { ErrorFile } from "../src/core/session/error_file.ts";
import { fillSentinel } from "../src/core/session/template.ts";
import { shellSyntax } from "./posix/grammar.ts";
import { History } from "./posix/history.ts";
import { dollarQuote } from "./posix/notation.ts";
import {
  asTyped,
  fillScript,
  hiddenMarker,
  MORE,
  promptProtocol,
  shellEnvironment,
  STAGES,
  SYNCED,
} from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";

export const MAY_BREAK_PROMPTS =
  /PROMPT_COMMAND|promptvars|\b(source|eval|vi|emacs)\b|(^|[\s;&|])\.\s/;
/** What else calls for the hook: a prompt by name, a lasting redirection, or a name or command that is computed. */
const MAY_CHANGE_PROMPTS =
  /PS[12]|\$\{!|\bexec\s+(--\s+)?(\d*|&|\{\w+\})[<>]|\b(export|unset|declare|typeset|printf -v)\s[^=;|&]*[$`]|(^|[;&{]|\b(then|do))\s*(\$\(|`)/m;
export const REPAIR = '; { \\__rehearse_repair "$_" && \\: "$_"; } >&- 2>&-';

/** With job control, which macOS's bash 3.2 starts with, a signal to the shell's group would reach no command. */
const ON_PIPES = "set +m; HISTIGNORE='*'";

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

export const bash: Implementation = {
  install: "install bash with your package manager, or pass --shell sh",
  sentinel: "{marker} {status}\\n",
  status: "$?",
  ...posixShell({
    dialect: "bash",
    continuation: ">",
    quote: dollarQuote,
    hasErrorTrap: true,
    mayShadowBuiltins: true,
  }),
  onTerminal: async () => (await import("./terminal/shells.ts")).bashOnTerminal,
  driver(context) {
    return {
      ...bashLaunch(context),
      ...promptProtocol({
        adapter: context.adapter,
        dialect: "bash",
        bootstrap: bashScript(context, "", ON_PIPES),
        history: new History(),
        errorFile: new ErrorFile(context.scratchFolder),
        closingLine: (command, redirection) =>
          `} <&233${redirection}${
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
