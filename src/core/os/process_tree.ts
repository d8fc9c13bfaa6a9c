import { Descendants } from "./ps.ts";

/** A detached child: the leader of a session and of a process group. */
export interface Leader {
  readonly pid: number;
  /** When it was started, by `performance.now()`. */
  readonly startedAt: number;
  /** Given where there is no /proc. */
  readonly descendants?: Descendants;
}

let isProcThere: boolean | undefined;

export function hasProc(): boolean {
  return isProcThere ??= readOrNothing("/proc/self/stat") !== "";
}

export function leaderWith(pid: number): Leader {
  const descendants = hasProc() ? undefined : new Descendants(pid);
  return { pid, startedAt: performance.now(), descendants };
}

/** Too short a time for process ids to go all the way round. */
const YOUNG_MS = 500;

export function readOrNothing(path: string): string {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return ""; // The process ended after the listing.
  }
}

/** A process, as /proc describes it. */
export interface Member {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly session: number;
  readonly isRunning: boolean;
}

function describe(pid: number): Member {
  const stat = readOrNothing(`/proc/${pid}/stat`);
  const [state, ...ids] = stat.slice(stat.lastIndexOf(") ") + 2).split(" ", 4);
  const [parent, group, session] = ids.map(Number);
  return { pid, parent, group, session, isRunning: /[RD]/.test(state) };
}

function allIds(): number[] {
  return [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter(
    Boolean,
  );
}

/** Makes a function that lists a session. No process can join one, so each outsider is read only once. */
export function sessionLister(leader: number): () => Member[] {
  let outsiders = new Set<number>();
  return () => {
    const ids = allIds();
    const members = ids.filter((pid) => !outsiders.has(pid)).map(describe)
      .filter(({ pid, session }) => session === leader || pid === leader);
    outsiders = new Set(ids);
    for (const { pid } of members) outsiders.delete(pid);
    return members;
  };
}

/** The ids that the leader's descendants may have. Reading every process costs more than a short page does. */
function candidates({ pid, startedAt }: Leader): number[] {
  const all = allIds();
  const isOrdered = performance.now() - startedAt < YOUNG_MS &&
    parseInt(readOrNothing("/proc/sys/kernel/ns_last_pid")) >= pid;
  return isOrdered ? all.filter((other) => other > pid) : all;
}

/** The other groups in the leader's session, such as `timeout` and job control make. */
function strayGroups(leader: Leader): Set<number> {
  const groups = new Set(leader.descendants?.groups());
  groups.delete(leader.pid);
  if (leader.descendants) return groups;
  for (const { group, session } of candidates(leader).map(describe)) {
    if (session === leader.pid && group !== leader.pid) groups.add(group);
  }
  return groups;
}

/** Signals a process, or with a negative id a group, that may have ended already. */
export function signalIfAlive(id: number, signal: Deno.Signal): void {
  try {
    Deno.kill(id, signal);
  } catch {
    // Gone, or no longer ours to signal (it ran sudo).
  }
}

/** Whole groups, since no fork escapes a signal to its group; and again, since a new group may have. */
function killTree(leader: Leader): void {
  const killed = new Set<number>();
  // Without /proc, a job can be told only while its shell is alive.
  let groups = [leader.pid, ...leader.descendants ? strayGroups(leader) : []];
  while (groups.length > 0) {
    for (const group of groups) {
      signalIfAlive(-group, "SIGKILL");
      killed.add(group);
    }
    groups = [...strayGroups(leader)].filter((group) => !killed.has(group));
  }
}

/** Signals all that a detached child started, except what called `setsid`. */
export function signalTree(leader: Leader, signal: Deno.Signal): void {
  if (signal === "SIGKILL") return killTree(leader);
  // Listed first: once signalled, the interpreter may start its next command.
  for (const group of [leader.pid, ...strayGroups(leader)]) {
    signalIfAlive(-group, signal);
  }
}
