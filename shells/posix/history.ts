/** History expansion, as in `cd !$`, which must see the page's commands and none of rehearse's own. */
import { dollarQuote } from "./notation.ts";

/** What bash's own default for HISTSIZE keeps. */
const MOST_KEPT = 500;

const MAY_USE_HISTORY = /(?<!\$)![^\s=]|^\^|\b(history|fc)\b/;
/** A part of a setup or of a pasted block, which nobody typed. */
const SCRIPT = /^(eval \$'|__rehearse_)/;
const REFUSAL =
  /^\S*sh:.*\b(event not found|no such event|bad word specifier|no such word in event|substitution failed|no previous substitution|(unrecognized history|illegal) modifier|modifier failed)/m;

/** A line that the shell throws away keeps the status of the command before it, though it has failed. */
export function withRefusedStatus<
  Reply extends { output: string; exitCode: number },
>(
  reply: Reply,
  command: string,
): Reply {
  const isRefused = reply.exitCode === 0 && MAY_USE_HISTORY.test(command) &&
    REFUSAL.test(reply.output);
  return isRefused ? { ...reply, exitCode: 1 } : reply;
}

/** On pipes bash would record the braces around each command. So it records nothing, and is given this list when a command may need it. */
export class History {
  #lines: string[] = [];

  static mayBeUsedBy(command: string): boolean {
    return MAY_USE_HISTORY.test(command) && !SCRIPT.test(command);
  }

  add(command: string): void {
    if (SCRIPT.test(command) || command.trim() === "") return;
    if (this.#lines.push(command) > 2 * MOST_KEPT) {
      this.#lines.splice(0, MOST_KEPT);
    }
  }

  /** The line that loads the list into bash, and keeps `$?` and `$_`. */
  get loader(): string {
    const words = this.#lines.slice(-MOST_KEPT).map(dollarQuote).join(" ");
    return `{ \\__rehearse_history ${words} "$_" && \\: "$_"; } >&- 2>&-\n`;
  }
}
