import source from "./driver.cjs" with { type: "text" };
import type { LaunchContext, Protocol } from "../../src/session/driver.ts";
import { replProtocol } from "../repl/protocol.ts";
import { scanBlock } from "../repl/scanner.ts";
import { JavaScriptScanner } from "./scanner.ts";
import { isAssignment } from "./tolerance.ts";

const DECLARED = /^\s*(?:const|let|var)\s+([\w$]+)\s*=/;

export function launch(context: LaunchContext): Protocol {
  // With -i, node would start a REPL of its own beside the driver's.
  const command = context.adapter.command.filter((word) =>
    !/^(-i|--interactive)$/.test(word)
  );
  return replProtocol(context, {
    argv: [...command, "-e", source],
    env: context.env,
    showsCellValue: (text) => !isAssignment(lastStatement(text)),
    // A declaration has no value, but `const n = 1 // => 1` plainly means its variable's.
    withResult(text) {
      const name = DECLARED.exec(text)?.[1];
      return name ? `${text}\n;${name}` : text;
    },
  });
}

function lastStatement(text: string): string {
  const lines = text.split("\n");
  return lines[
    scanBlock(new JavaScriptScanner(), lines).statements.at(-1)?.from ?? 0
  ];
}
