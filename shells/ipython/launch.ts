import source from "./ipython_config.py" with { type: "text" };
import type { LaunchContext, Protocol } from "../../src/core/session/driver.ts";
import { plainEvaluation, replProtocol } from "../repl/protocol.ts";
import { without } from "../../src/core/os/environment.ts";

export function launch(context: LaunchContext): Protocol {
  const IPYTHONDIR = context.scratchFolder();
  Deno.mkdirSync(`${IPYTHONDIR}/profile_default`);
  Deno.writeTextFileSync(
    `${IPYTHONDIR}/profile_default/ipython_config.py`,
    source,
  );
  return replProtocol(context, {
    argv: context.adapter.command,
    env: { ...without(context.env, /^PYTHON(INSPECT|STARTUP)$/), IPYTHONDIR },
    evaluate: plainEvaluation("None", () => true),
  });
}
