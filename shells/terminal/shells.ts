import gateScript from "./gate.sh" with { type: "text" };
import shScript from "./sh.init.sh" with { type: "text" };
import type { Driver, LaunchContext } from "../../src/core/session/driver.ts";
import { GATE, GATE_KEY } from "../../src/features/terminal/protocol.ts";
import { shellSyntax } from "../posix/grammar.ts";
import { withRefusedStatus } from "../posix/history.ts";
import type { ShellDialect } from "../posix/lexer.ts";
import { dollarQuote } from "../posix/notation.ts";
import {
  ASIDE,
  fillScript,
  hiddenMarker,
  openIn,
  shellEnvironment,
  statusesIn,
} from "../posix/prompt_protocol.ts";
import { type Prompted, promptedOnTerminal } from "./prompted.ts";
import {
  bashLaunch,
  bashScript,
  MAY_BREAK_PROMPTS,
  REPAIR,
} from "../posix/bash_launch.ts";
import { zshLaunch } from "../posix/zsh_launch.ts";

/** What `set -v` shows of rehearse's own lines. */
const OWN_LINE = /(\}; )?\{ \\__rehearse_.*\n/g;

/** On macOS a typed line holds at most 1,024 bytes. */
const LONGEST_REMEMBERED = 200;

const MAY_CHANGE_PROMPTS =
  /PS[12]|\b(source|vi|emacs)\b|(^|[\s;&|'])\.\s|\beval\s+"?[$`]/;

function gate({ marker }: LaunchContext, builtin: string): string {
  return fillScript(gateScript, {
    BUILTIN: builtin,
    GATE: `'${hiddenMarker(marker)} ${GATE}\\n'`,
    KEY: GATE_KEY,
  });
}

/** Commands are typed bare, as a person would. Only one that a repair must follow is put in braces. */
function typing(
  dialect: ShellDialect,
  repairAfter: (command: string) => string | undefined = () => undefined,
): Omit<Prompted, "argv" | "env"> {
  return {
    linesOf(command, isQuery) {
      const repair = repairAfter(command);
      const isBraced = repair && /^[ \t]*[^\s#]/m.test(command) &&
        shellSyntax(command, dialect).kind === "complete";
      const start = isBraced ? `${ASIDE}{ ` : isQuery ? ASIDE : "";
      const lines = (start + command).split("\n").map((text) => ({ text }));
      return isBraced
        ? [...lines, { text: `}${repair}`, onDemand: true }]
        : lines;
    },
    replyTo: (command, { before, answer }) =>
      withRefusedStatus({
        output: before.replace(OWN_LINE, ""),
        ...statusesIn(answer),
      }, command),
    openIn: (command) => openIn(command, dialect),
  };
}

/** bash keeps the braced lines out of its history, so `!!` must be given the command itself. */
function remembering(command: string): string {
  return command.length > LONGEST_REMEMBERED
    ? ""
    : `; { \\__rehearse_remember ${
      dollarQuote(command)
    } "$_" && \\: "$_"; } >&- 2>&-`;
}

export const bashOnTerminal: Driver = (context) => {
  const { argv, env } = bashLaunch(context);
  // No start-up file: with one, bash on Debian reads the system's too.
  const script = [
    "unset PROMPT_COMMAND __rehearse_init",
    `HISTIGNORE='${ASIDE}*:*__rehearse_*:eval $?*'`,
    gate(context, "builtin"),
    bashScript(context, "__rehearse_gate"),
    "__rehearse_repair",
  ].join("\n");
  return promptedOnTerminal({
    argv,
    env: {
      ...env,
      PROMPT_COMMAND: 'eval "$__rehearse_init"',
      __rehearse_init: script,
    },
    // A hook that runs before any command has run leaves this array empty for good.
    greeting: "unset PIPESTATUS",
    ...typing(
      "bash",
      (command) =>
        MAY_BREAK_PROMPTS.test(command)
          ? remembering(command) + REPAIR
          : undefined,
    ),
  }, context);
};

export const zshOnTerminal: Driver = (context) =>
  promptedOnTerminal({
    ...zshLaunch(
      context,
      gate(context, "builtin") +
        "__rehearse_detach() { }\nprecmd_functions=(__rehearse_gate $precmd_functions)\n",
    ),
    ...typing("zsh"),
  }, context);

export const shOnTerminal: Driver = (context) => {
  const { adapter, marker, env, scratchFolder } = context;
  const path = `${scratchFolder()}/init`;
  Deno.writeTextFileSync(
    path,
    gate(context, "command") +
      fillScript(shScript, { MARK: `'${hiddenMarker(marker)} %s\\n'` }),
  );
  // Such a command may have defined a function or an alias that changes them later.
  let needsRepairs = false;
  return promptedOnTerminal({
    argv: [...adapter.command, "-i"],
    env: { ...shellEnvironment(env), ENV: path },
    ...typing("bash", (command) => {
      needsRepairs ||= MAY_CHANGE_PROMPTS.test(command);
      return needsRepairs
        ? '; { \\__rehearse_repair "${_-}" && \\: "${_-}"; } 2>/dev/null'
        : undefined;
    }),
  }, context);
};
