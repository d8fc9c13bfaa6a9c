import { Buffer } from "node:buffer";
import { shellQuote } from "../os/quote.ts";
import type { Dialogue, LaunchContext, Protocol, Speaker } from "./driver.ts";

const ENCODINGS: Record<string, (command: string) => string> = {
  "": (command) => command,
  ":json": (command) => JSON.stringify(command),
  ":sh": shellQuote,
  ":hex": (command) => Buffer.from(command).toString("hex"),
};

/** Puts a command into the adapter's `send` template. */
export function fillSend({ send }: Speaker, command: string): string {
  return send?.replace(
    /\{command(:json|:sh|:hex|)\}/g,
    (_, encoding: string) => ENCODINGS[encoding](command),
  ) ?? command;
}

/** Puts a marker and an exit-code query into the adapter's `sentinel` template. */
export function fillSentinel(
  adapter: Speaker,
  marker: string,
  status = adapter.status ?? "0",
): string {
  return adapter.sentinel.replace(
    /\{marker\}|\{status\}/g,
    (field) => field === "{marker}" ? marker : status,
  );
}

function endLine(text: string): string {
  return text.endsWith("\n") ? text : `${text}\n`;
}

/** A status is a number, or an error flag such as psql's `true` and `false`. */
export function exitCodeOf(status: string): number {
  if (/^-?\d+$/.test(status)) return Number(status);
  return /^(false)?$/i.test(status) ? 0 : 1;
}

/** The plain protocol: the command, then a sentinel command that prints the mark. */
export function templateDriver(
  { adapter, marker, env, server }: LaunchContext,
): Protocol {
  let serial = 0;

  function* exchange(
    text: string,
    status?: string,
  ): Dialogue<{ output: string; exitCode: number }> {
    const tag = `n${++serial}`;
    let move = text + endLine(fillSentinel(adapter, marker + tag, status));
    let output = "";
    while (true) {
      const { before, answer } = yield move;
      move = "";
      output += before;
      if (answer === tag || answer.startsWith(`${tag} `)) {
        return { output, exitCode: exitCodeOf(answer.slice(tag.length + 1)) };
      }
    }
  }

  return {
    argv: server?.client(adapter.command) ?? adapter.command,
    env,
    *greet() {
      yield* exchange(adapter.init ? endLine(adapter.init) : "", "0");
    },
    *ask({ text: command }) {
      if (
        typeof adapter.complete === "function" && !adapter.complete(command)
      ) {
        return {
          output: "",
          refusal:
            "the command is incomplete: it does not satisfy the adapter's `complete`",
        };
      }
      return yield* exchange(endLine(fillSend(adapter, command)));
    },
    *resynchronize() {
      yield* exchange("", "0");
    },
  };
}
