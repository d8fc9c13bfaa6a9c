import { hasProc, type Member } from "../../core/os/process_tree.ts";
import { entriesOf, readOrNothing } from "../../core/os/text_file.ts";
import type { Activity } from "../../core/session/driver.ts";

const RANKING: readonly Activity[] = [
  "busy",
  "reads",
  "listens",
  "may-listen",
  "unknown",
  "sleeps",
];

/** Gives the descriptors that a system call waits to read, and for any call but a read, whether it has no time limit. */
type CallReader = (
  task: string,
  args: readonly bigint[],
) => { descriptors: readonly number[]; isEndless?: boolean };

const READABLE = 1;
/** More descriptors than a program with a question watches. */
const MOST_DESCRIPTORS = 4096;

function int(argument: bigint): number {
  return Number(BigInt.asIntN(32, argument));
}

function memory(task: string, address: bigint, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  if (address === 0n || length === 0) return bytes;
  const file = Deno.openSync(`${task}/mem`);
  try {
    file.seekSync(Number(address), Deno.SeekMode.Start);
    file.readSync(bytes);
  } finally {
    file.close();
  }
  return bytes;
}

const read: CallReader = (_, args) => ({ descriptors: [int(args[0])] });

const select: CallReader = (task, [end, readSet, , , limit]) => {
  const count = Math.min(int(end), MOST_DESCRIPTORS);
  const bits = memory(task, readSet, Math.ceil(count / 8));
  const isSet = (n: number) => bits[n >> 3] >> n % 8 & 1;
  const descriptors = [...Array(count).keys()].filter(isSet);
  return { descriptors, isEndless: limit === 0n };
};

const poll: CallReader = (task, [address, count, limit]) => {
  const length = Math.min(int(count), MOST_DESCRIPTORS) * 8;
  const pairs = [...new Int32Array(memory(task, address, length).buffer)];
  const isRead = (_: number, at: number) =>
    at % 2 === 0 && pairs[at + 1] & READABLE;
  return { descriptors: pairs.filter(isRead), isEndless: int(limit) < 0 };
};

const ppoll: CallReader = (task, args) => ({
  ...poll(task, args),
  isEndless: args[2] === 0n,
});

const epoll: CallReader = (task, [descriptor, , , limit]) => {
  const info = readOrNothing(`${task}/fdinfo/${int(descriptor)}`);
  const descriptors = [...info.matchAll(/tfd: +(\d+) events: +(\w+)/g)]
    .filter(([, , events]) => parseInt(events, 16) & READABLE)
    .map(([, number]) => Number(number));
  return { descriptors, isEndless: int(limit) < 0 };
};

/** By number; readv and splice count as reads. */
// deno-fmt-ignore
const CALLS: Readonly<Record<string, CallReader | undefined>> = Deno.build.arch === "x86_64"
  ? { 0: read, 19: read, 275: read, 23: select, 270: select, 7: poll, 271: ppoll, 232: epoll, 281: epoll }
  : { 63: read, 65: read, 76: read, 72: select, 73: ppoll, 22: epoll };

function isTerminal(link: string, terminal: string): boolean {
  try {
    // The sandbox shows the terminal as its console.
    return [terminal, "/dev/tty", "/dev/console"].includes(
      Deno.readLinkSync(link),
    );
  } catch {
    return false; // poll ignores a closed or negative descriptor.
  }
}

function activityOfSleeper(
  task: string,
  terminal: string,
  hasChild: boolean,
): Activity {
  try {
    const [call, ...args] = Deno.readTextFileSync(`${task}/syscall`).trim()
      .split(" ");
    if (call === "running") return "busy";
    const { descriptors, isEndless } = CALLS[call]?.(task, args.map(BigInt)) ??
      {};
    const isWatched = (n: number) => isTerminal(`${task}/fd/${n}`, terminal);
    if (!descriptors?.some(isWatched)) return "sleeps";
    if (CALLS[call] === read) return "reads";
    return isEndless && !hasChild ? "listens" : "may-listen";
  } catch {
    return "unknown";
  }
}

/** A thread's `stamp` changes whenever it has run. */
function threadsOf({ pid }: Member) {
  return entriesOf(`/proc/${pid}/task`).flatMap(({ name }) => {
    const task = `/proc/${pid}/task/${name}`;
    const status = readOrNothing(`${task}/status`);
    const state = /^State:\s+(.)/m.exec(status)?.[1];
    const stamp = `${task} ${state} ${status.match(/ctxt_switches:.*/g)}`;
    return state === "Z" ? [] : { pid, task, isAsleep: state === "S", stamp };
  });
}

/** Looks at one group among the processes of a terminal's session. */
export function activityOf(
  group: number,
  terminal: string,
  listSession: () => Member[],
): Activity {
  if (!hasProc()) return "unknown";
  const threadsIn = (members: Member[]) =>
    members.filter((member) => member.group === group).flatMap(threadsOf);
  const members = listSession();
  if (members.some((one) => one.group === group && one.isRunning)) {
    return "busy";
  }
  const threads = threadsIn(members);
  const found = new Set(threads.map(({ pid, task, isAsleep }) => {
    const hasChild = members.some(({ parent }) => parent === pid);
    return isAsleep ? activityOfSleeper(task, terminal, hasChild) : "busy";
  }));
  const activity = RANKING.find((one) => found.has(one)) ?? "busy";
  // A job that has only just been started may not have the terminal yet.
  if (activity === "sleeps" && members.some((one) => one.isRunning)) {
    return "busy";
  }
  // Only if no thread ran between two looks were all of them asleep at one moment.
  const stamps = (all: typeof threads) => all.map(({ stamp }) => stamp).join();
  return stamps(threads) === stamps(threadsIn(listSession()))
    ? activity
    : "busy";
}
