import script from "./sh.init.sh" with { type: "text" };
import type { Implementation } from "../src/core/adapter/adapter.ts";
import { withOddVariables } from "../src/core/os/environment.ts";
import { shellQuote } from "../src/core/os/quote.ts";
import { fillSentinel } from "../src/core/session/template.ts";
import {
  asTyped,
  fillScript,
  MORE,
  promptProtocol,
  shellEnvironment,
  SYNCED,
} from "./posix/prompt_protocol.ts";
import { posixShell } from "./posix/shell.ts";

// A page may use all ten of sh's descriptors, so the way back to rehearse is a
// named pipe. Output takes it too, or it could be overtaken by its own mark.
const THROUGH_PIPE = 'mkfifo "$0" && (cat "$0" &) && exec "$@" >"$0" 2>&1';

const RESET_PROMPTS =
  '{ \\__rehearse_prompt "${_-}" && \\: "${_-}"; } 9>&2 2>/dev/null';

export const sh: Implementation = {
  install: "put a POSIX shell on PATH",
  sentinel: "{marker} {status}\n",
  ...posixShell("sh"),
  onTerminal: async () => (await import("./terminal/shells.ts")).shOnTerminal,
  driver(context) {
    const { adapter, marker, env, scratchFolder } = context;
    const pipe = `${scratchFolder()}/output`;
    const prompt = (answer?: string) =>
      fillSentinel(adapter, `\${__rehearse_head}${marker.slice(1)}`, answer);
    return {
      argv: [
        "/bin/sh",
        "-c",
        THROUGH_PIPE,
        pipe,
        ...withOddVariables(adapter.command, env),
        "-i",
      ],
      env: shellEnvironment(env),
      ...promptProtocol(context, {
        dialect: "sh",
        bootstrap: fillScript(asTyped(script), {
          HEAD: marker[0],
          PIPE: shellQuote(pipe),
          PS_ONE: shellQuote(prompt()),
          PS_TWO: shellQuote(prompt(MORE)),
          SYNCED: prompt(SYNCED),
        }),
        closingLine: (_, redirection) =>
          `} </dev/null${redirection}; ${RESET_PROMPTS}`,
      }),
    };
  },
};
