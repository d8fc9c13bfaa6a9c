import { groupsByPs } from "./ps.ts";
import { readOrNothing } from "./text_file.ts";

let isProcThere: boolean | undefined;

export function hasProc(): boolean {
  return isProcThere ??= readOrNothing("/proc/self/stat") !== "";
}

/** Too short a time for process ids to go all the way round. */
const YOUNG_MS = 500;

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

/** Makes a function that lists the groups in a new session, such as `timeout` and job control make. */
function groupsByProc(leader: number): () => number[] {
  const startedAt = performance.now();
  return () => {
    // While ids only rise, older processes are passed over. Reading them all costs more than a short page does.
    const isOrdered = performance.now() - startedAt < YOUNG_MS &&
      parseInt(readOrNothing("/proc/sys/kernel/ns_last_pid")) >= leader;
    return allIds().filter((pid) => !isOrdered || pid > leader).map(describe)
      .filter(({ session }) => session === leader).map(({ group }) => group);
  };
}

/** Signals a process, or with a negative id a group, that may have ended already. */
export function signalIfAlive(id: number, signal: Deno.Signal): void {
  try {
    Deno.kill(id, signal);
  } catch {
    // Gone, or no longer ours to signal (it ran sudo).
  }
}

/** All that a detached child starts, except what calls `setsid`. */
export function processTree(leader: number) {
  const listGroups = hasProc() ? groupsByProc(leader) : groupsByPs(leader);
  return {
    /** Without /proc, a job can be told only while its shell is alive. */
    noteJobs: () => void (hasProc() || listGroups()),
    /** Whole groups, since no fork escapes a signal to its group. */
    signal(signal: Deno.Signal): void {
      const isKill = signal === "SIGKILL";
      const signalled = new Set<number>();
      // Listed first: once signalled, the interpreter may start its next command.
      let groups = isKill && hasProc() ? [leader] : [leader, ...listGroups()];
      while (groups.length > 0) {
        for (const group of new Set(groups)) {
          signalIfAlive(-group, signal);
          signalled.add(group);
        }
        // A new group may have escaped.
        groups = isKill ? listGroups().filter((id) => !signalled.has(id)) : [];
      }
    },
  };
}
