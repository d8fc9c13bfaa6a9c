import { BROKEN_PIPE } from "../core/match/observation.ts";

const CHECK_EVERY_MS = 250;
const POLLOUT = 0x4;
const POLLERR_OR_POLLHUP = 0x8 | 0x10;
const LIBC = Deno.build.os === "darwin" ? "libSystem.dylib" : "libc.so.6";

/** Only poll(2) can tell, without writing, that a pipe has lost its reader. */
function closedStdoutTest(): () => boolean {
  const libc = Deno.dlopen(LIBC, {
    poll: { parameters: ["buffer", "u32", "i32"], result: "i32" },
  });
  return () => {
    // struct pollfd: the descriptor, then the events asked for and those found.
    // macOS watches nothing unless some event is asked for.
    const request = new Int32Array([1, POLLOUT]);
    libc.symbols.poll(request, 1, 0);
    return (request[1] >> 16 & POLLERR_OR_POLLHUP) !== 0;
  };
}

/** Exits once nobody reads the report, even during a long command. The watchdog then cleans up. */
export function exitWhenStdoutCloses(): void {
  // A terminal that closes sends SIGHUP, which leaves time for teardowns and fixes.
  if (Deno.stdout.isTerminal()) return;
  let isClosed: (() => boolean) | undefined;
  setInterval(() => {
    // At the first check, which a short run never reaches.
    isClosed ??= closedStdoutTest();
    if (isClosed()) Deno.exit(BROKEN_PIPE);
  }, CHECK_EVERY_MS);
}
