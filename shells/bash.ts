import { basename } from "node:path";
import script from "./bash.init.bash" with { type: "text" };
import type { ResolvedAdapter } from "../src/adapter/adapter.ts";
import { shellQuote } from "../src/os/quote.ts";
import { fillSentinel } from "../src/session/template.ts";
import { shellSyntax } from "./posix/grammar.ts";
import { dollarQuote } from "./posix/notation.ts";
import {
  asTyped,
  fillScript,
  MORE,
  promptProtocol,
  shellEnvironment,
  SYNCED,
} from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";

const MAY_BREAK_PROMPTS =
  /PROMPT_COMMAND|promptvars|\b(source|eval|vi|emacs)\b|(^|[\s;&|])\.\s/;
const REPAIR = '; { \\__rehearse_repair "$_" && \\: "$_"; } >&- 2>&-';

/** Bash takes long options only before short ones, so ours go straight after its name. */
function withStartupOptions(command: readonly string[]): string[] {
  const at = command.findLastIndex((word) => basename(word).startsWith("bash"));
  const end = at === -1 ? command.length : at + 1;
  return [
    ...command.toSpliced(end, 0, "--norc", "--noprofile", "--noediting"),
    "-i",
  ];
}

export const bash: ResolvedAdapter = {
  name: "bash",
  command: ["bash"],
  install: "install bash with your package manager, or pass --shell sh",
  sentinel: "{marker} {status}\\n",
  status: "$?",
  ...posixShell({
    dialect: "bash",
    continuation: ">",
    quote: dollarQuote,
    hasErrorTrap: true,
    plainInit: "set +H",
  }),
  driver({ adapter, marker, env }) {
    // With its first letter in octal, `set` and `echo "$PS1"` do not print the marker.
    const hidden = `\\${marker.charCodeAt(0).toString(8)}${marker.slice(1)}`;
    const prompt = (answer?: string) =>
      shellQuote(fillSentinel(adapter, hidden, answer));
    return {
      argv: withStartupOptions(adapter.command),
      env: { ...shellEnvironment(env), HISTFILE: "/dev/null" },
      ...promptProtocol({
        adapter,
        dialect: "bash",
        bootstrap: fillScript(asTyped(script), {
          PS_ONE: prompt(),
          PS_TWO: prompt(MORE),
          SYNCED: prompt(SYNCED),
        }),
        closingLine: (command) =>
          `} <&233${MAY_BREAK_PROMPTS.test(command) ? REPAIR : ""}`,
        isOneWrite: (command) =>
          !/[\n!]|^\s*(#|$)/.test(command) &&
          shellSyntax(command, "bash").kind === "complete",
      }),
    };
  },
};
