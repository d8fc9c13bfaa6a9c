import {
  hasProc,
  type Member,
  readOrNothing,
} from "../../core/os/process_tree.ts";
import type { Activity } from "../../core/session/driver.ts";

const RANKING: readonly Activity[] = [
  "busy",
  "reads",
  "listens",
  "may-listen",
  "unknown",
  "sleeps",
];

/** The descriptors that a system call waits to read, and for how long. */
interface Wait {
  readonly descriptors: readonly number[];
  readonly kind: "read" | "endless" | "timed";
}

type CallReader = (task: string, args: readonly bigint[]) => Wait;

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

function polled(task: string, [address, count]: readonly bigint[]): number[] {
  const length = Math.min(int(count), MOST_DESCRIPTORS) * 8;
  const pairs = [...new Int32Array(memory(task, address, length).buffer)];
  return pairs.filter((_, at) => at % 2 === 0 && pairs[at + 1] & READABLE);
}

const read: CallReader = (_, [descriptor]) => ({
  descriptors: [int(descriptor)],
  kind: "read",
});

const select: CallReader = (task, [end, readSet, , , limit]) => {
  const count = Math.min(int(end), MOST_DESCRIPTORS);
  const bits = memory(task, readSet, Math.ceil(count / 8));
  return {
    descriptors: [...Array(count).keys()].filter((n) =>
      bits[n >> 3] >> n % 8 & 1
    ),
    kind: limit === 0n ? "endless" : "timed",
  };
};

const poll: CallReader = (task, args) => ({
  descriptors: polled(task, args),
  kind: int(args[2]) < 0 ? "endless" : "timed",
});

const ppoll: CallReader = (task, args) => ({
  descriptors: polled(task, args),
  kind: args[2] === 0n ? "endless" : "timed",
});

const epoll: CallReader = (task, [descriptor, , , limit]) => {
  const watched = readOrNothing(`${task}/fdinfo/${int(descriptor)}`)
    .matchAll(/tfd: +(\d+) events: +(\w+)/g);
  return {
    descriptors: [...watched]
      .filter(([, , events]) => parseInt(events, 16) & READABLE)
      .map(([, number]) => Number(number)),
    kind: int(limit) < 0 ? "endless" : "timed",
  };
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
    const wait = CALLS[call]?.(task, args.map(BigInt));
    if (
      !wait?.descriptors.some((n) => isTerminal(`${task}/fd/${n}`, terminal))
    ) {
      return "sleeps";
    }
    if (wait.kind === "read") return "reads";
    return wait.kind === "timed" || hasChild ? "may-listen" : "listens";
  } catch {
    return "unknown";
  }
}

interface Thread {
  readonly member: Member;
  readonly task: string;
  readonly isAsleep: boolean;
  /** Changes whenever the thread has run. */
  readonly stamp: string;
}

function threadsOf(member: Member): Thread[] {
  const folder = `/proc/${member.pid}/task`;
  try {
    return [...Deno.readDirSync(folder)].flatMap(({ name }) => {
      const task = `${folder}/${name}`;
      const status = readOrNothing(`${task}/status`);
      const state = /^State:\s+(.)/m.exec(status)?.[1];
      const stamp = `${task} ${state} ${status.match(/ctxt_switches:.*/g)}`;
      return state === "Z"
        ? []
        : { member, task, isAsleep: state === "S", stamp };
    });
  } catch {
    return []; // The process ended after the listing.
  }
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
  const found = new Set(threads.map(({ member, task, isAsleep }) => {
    const hasChild = members.some(({ parent }) => parent === member.pid);
    return isAsleep ? activityOfSleeper(task, terminal, hasChild) : "busy";
  }));
  const activity = RANKING.find((one) => found.has(one)) ?? "busy";
  // A job that has only just been started may not have the terminal yet.
  if (activity === "sleeps" && members.some((one) => one.isRunning)) {
    return "busy";
  }
  // Only if no thread ran between two looks were all of them asleep at one moment.
  const stamps = (all: Thread[]) => all.map(({ stamp }) => stamp).join();
  return stamps(threads) === stamps(threadsIn(listSession()))
    ? activity
    : "busy";
}
