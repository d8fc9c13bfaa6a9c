import script from "./watchdog.sh" with { type: "text" };
import { Input } from "./input.ts";
import { shellQuote } from "./quote.ts";

/** Withdraws a chore, once rehearse has done it itself. */
export type Release = () => Promise<void>;

let watchdog: ReturnType<typeof start> | undefined;
let holders = 0;

function start() {
  const child = new Deno.Command("/bin/sh", {
    cwd: "/",
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  const input = new Input(child.stdin);
  input.write(script);
  return { input, status: child.status, newest: 0 };
}

/** Keeps one watchdog for a whole run, rather than one for each document. */
export function holdWatchdog(): Release {
  holders++;
  return async () => {
    if (--holders > 0 || watchdog === undefined) return;
    const { input, status } = watchdog;
    watchdog = undefined;
    await input.close();
    await status;
  };
}

/** Has a separate process run `chore`, a shell script, if rehearse dies before releasing it. */
export function guard(chore: string): Release {
  const release = holdWatchdog();
  const { input } = watchdog ??= start();
  const id = ++watchdog.newest;
  input.write(`chore_${id}=${shellQuote(chore)} newest=${id}\n`);
  return () => {
    input.write(`unset chore_${id}\n`);
    return release();
  };
}

/** Waits until the chores given so far would outlast a kill. */
export async function choresSent(): Promise<void> {
  await watchdog?.input.sent();
}
