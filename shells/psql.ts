import type { Implementation } from "../src/core/adapter/adapter.ts";
import { folderChangeReader } from "../src/core/model/effects.ts";
import { promptPattern } from "../src/core/adapter/notation.ts";
import { without } from "../src/core/os/environment.ts";
import { INSTALL_ADVICE } from "./psql/advice.ts";
import { opensPrompt } from "./psql/launch.ts";
import { psqlResults } from "./psql/output.ts";
import { DATABASE } from "./psql/prompts.ts";
import { scanSql } from "./psql/scanner.ts";
import { psqlTolerance } from "./psql/tolerance.ts";
import { sqlNotation } from "./sql/notation.ts";
import { pasting, terminated } from "./sql/statements.ts";

export const psql: Implementation = {
  install: INSTALL_ADVICE,
  sentinel: "\\echo {marker} {status}",
  status: ":ERROR",
  notation: {
    ...sqlNotation(scanSql),
    continuation: promptPattern(`${DATABASE}[-('"$*@][*!?]?[#>]`),
    comment: /^--( |$)/,
    isExit: (command) => /\\q(uit)?\s*$|^\s*(exit|quit)[\s;]*$/.test(command),
    splitScript: (script) => [terminated(script, scanSql)],
  },
  tolerance: psqlTolerance,
  semantics: {
    effectsReader: folderChangeReader(/^\s*\\cd\b/m),
    hasFolderError: (output) => output.includes("\\cd: "),
    goTo: (folder) => `\\cd '${folder.replace(/['\\]/g, "$&$&")}'`,
  },
  onTerminal: async () => (await import("./terminal/psql.ts")).psqlOnTerminal,
  driver: async (context) =>
    (await import("./psql/protocol.ts")).psqlProtocol(context),
  paste: pasting(scanSql),
  ...psqlResults,
  handOver: { opens: opensPrompt },
  service: {
    async start(context) {
      const url = context.options.postgres;
      if (url === undefined || url === "private") {
        const { startPrivateServer } = await import("./psql/private_server.ts");
        return await startPrivateServer(context);
      }
      const { startScratchDatabase } = await import(
        "./psql/scratch_database.ts"
      );
      return await startScratchDatabase(context, url);
    },
    withhold: (env) => ({
      ...without(env, /^(DATABASE_URL|PGHOSTADDR|PGSERVICE)$/),
      PGHOST: "/nonexistent",
    }),
  },
};
