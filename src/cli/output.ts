import { BROKEN_PIPE } from "../core/match/observation.ts";
import { defused, type Paint, painter, printable } from "../report/text.ts";
import type { When } from "./arguments.ts";

export type Stream = typeof Deno.stdout;

const encoder = new TextEncoder();
const TERMINALS = [Deno.stdout, Deno.stderr].filter((each) =>
  each.isTerminal()
);

/** Writes text as it is. If nobody reads any more, exits: the watchdog then cleans up. */
export function write(stream: Stream, text: string): void {
  let bytes = encoder.encode(text);
  while (bytes.length > 0) {
    try {
      bytes = bytes.subarray(stream.writeSync(bytes));
    } catch (error) {
      // A parent may have left the pipe non-blocking; it drains as we try again.
      if (error instanceof Deno.errors.WouldBlock) continue;
      // The SIGHUP of a closed terminal ends the run in order, with its accepted fixes written.
      if (TERMINALS.includes(stream)) return;
      Deno.exit(error instanceof Deno.errors.BrokenPipe ? BROKEN_PIPE : 2);
    }
  }
}

/** Writes lines of a report, none of which a CI runner can take for a command. */
export function print(stream: Stream, lines: readonly string[]): void {
  if (lines.length > 0) write(stream, `${defused(lines.join("\n"))}\n`);
}

export function printError(message: string): void {
  print(Deno.stderr, [`rehearse: ${printable(message)}`]);
}

export function printWarning(message: string): void {
  printError(`warning: ${message}`);
}

export function isRealTerminal(stream: Stream): boolean {
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

export function paintFor(stream: Stream, when: When): Paint {
  return painter(
    when === "auto"
      ? isRealTerminal(stream) && !Deno.env.get("NO_COLOR")
      : when === "always",
  );
}
