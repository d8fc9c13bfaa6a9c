import main from "./driver/main.cjs" with { type: "text" };
import modules from "./driver/modules.cjs" with { type: "text" };
import output from "./driver/output.cjs" with { type: "text" };
import prompt from "./driver/prompt.cjs" with { type: "text" };
import scope from "./driver/scope.cjs" with { type: "text" };
import settle from "./driver/settle.cjs" with { type: "text" };
import { loadValues } from "../../src/core/match/values.ts";
import type { LaunchContext, Protocol } from "../../src/core/session/driver.ts";
import { replProtocol } from "../repl/protocol.ts";
import { Evaluator } from "./evaluate.ts";
import { loadParser } from "./syntax.ts";

/** The driver's files as one script, in a block, so that its names stay out of the page's way. */
function driver(options: { launchFolder: string; copyRoot: string }): string {
  // Each needs only those before it.
  const files = Object.entries({ modules, output, prompt, settle, scope, main })
    .map(([name, text]) =>
      `((require, module) => {\n${text}})(load, files["./${name}.cjs"] = {});`
    );
  return `{
    const files = { "./options.json": { exports: ${JSON.stringify(options)} } };
    const load = (name) => files[name]?.exports ?? require(name);
    ${files.join("\n")}
  }`;
}

export async function launch(context: LaunchContext): Promise<Protocol> {
  await Promise.all([loadParser(), loadValues()]);
  // With -i, node would start a REPL of its own beside the driver's.
  const command = context.adapter.command.filter((word) =>
    !/^(-i|--interactive)$/.test(word)
  );
  const source = driver({
    launchFolder: Deno.cwd(),
    copyRoot: context.host.copy?.root ?? "",
  });
  const evaluator = new Evaluator();
  return replProtocol(context, {
    argv: [...command, "-e", source],
    env: context.env,
    evaluate: (request, tell) => evaluator.evaluate(request, tell),
  });
}
