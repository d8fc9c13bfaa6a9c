import { Buffer } from "node:buffer";
import { shellQuote } from "../os/quote.ts";
import type {
  Dialogue,
  LaunchContext,
  LaunchSpec,
  Protocol,
  Reply,
} from "./driver.ts";

const ENCODINGS: Record<string, (command: string) => string> = {
  "": (command) => command,
  ":json": (command) => JSON.stringify(command),
  ":sh": shellQuote,
  ":hex": (command) => Buffer.from(command).toString("hex"),
};

/** Each `send` template, cut so that every second part is an encoding. A `replace` for each command costs more. */
const templates = new Map<string, string[]>();

/** Puts a command into the adapter's `send` template. */
export function fillSend({ send }: LaunchSpec, command: string): string {
  if (send === undefined) return command;
  if (!templates.has(send)) {
    templates.set(send, send.split(/\{command(:json|:sh|:hex|)\}/));
  }
  return templates.get(send)!.reduce((text, part, at) =>
    text + (at % 2 === 0 ? part : ENCODINGS[part](command))
  );
}

/** Puts a marker and an exit-code query into the adapter's `sentinel` template. */
export function fillSentinel(
  adapter: LaunchSpec,
  marker: string,
  status = adapter.status ?? "0",
): string {
  return (adapter.sentinel ?? "").replace(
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

/** What follows a marker that is printed as it should be. A closing quote or bracket does not. */
const PRINTED_STATUS = /^( +[\w:-]+)?$/;

/** Whether a marker came in a copy of the sentinel command, which is given as the text around its marker. */
function isEcho(
  before: string,
  after: string,
  [lead, rest]: readonly string[],
): boolean {
  return lead.trim() !== "" && before.endsWith(lead) &&
    after === rest.trimEnd();
}

/** The reply to a command that leaves something open. */
export function leftOpen(open?: string, output = ""): Reply {
  return { output, refusal: { kind: "incomplete", open } };
}

// deno-lint-ignore require-yield
function* refusedAsOpen(): Dialogue<Reply> {
  return leftOpen();
}

/** The plain protocol: the command, then a sentinel command that prints the mark. */
export function templateDriver(
  { adapter, marker, env, server }: LaunchContext,
): Protocol {
  let serial = 0;
  const aroundMarker = (status?: string) =>
    endLine(fillSentinel(adapter, marker, status)).split(marker);
  const [withStatus, withZero] = [aroundMarker(), aroundMarker("0")];

  function* exchange(
    text: string,
    sentinel: readonly string[],
  ): Dialogue<Reply> {
    const tag = `n${++serial}`;
    let move = text + sentinel.join(marker + tag);
    let output = "";
    while (true) {
      const { before, answer } = yield move;
      move = "";
      output += before;
      // A mark with another tag is left over from a command that was stopped.
      if (!answer.startsWith(tag) || /\d/.test(answer.charAt(tag.length))) {
        continue;
      }
      const status = answer.slice(tag.length);
      if (PRINTED_STATUS.test(status) && !isEcho(output, status, sentinel)) {
        return { output, exitCode: exitCodeOf(status.trim()) };
      }
      return {
        output: `${output}${marker}${answer}`,
        refusal: { kind: "echoed-marker" },
      };
    }
  }

  return {
    argv: server?.client(adapter.command) ?? adapter.command,
    env,
    *greet() {
      const reply = yield* exchange(
        adapter.init ? endLine(adapter.init) : "",
        withZero,
      );
      if ("refusal" in reply) return reply;
    },
    ask: ({ text }) =>
      typeof adapter.complete === "function" && !adapter.complete(text)
        ? refusedAsOpen()
        : exchange(endLine(fillSend(adapter, text)), withStatus),
    resynchronize: () => exchange("", withZero),
  };
}
