/** Follows a child's descendants with `ps`, where there is no /proc to tell their session, as on macOS. */

interface Listed {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly terminal: string;
  /** The id with the time of its start, since ids are used again. */
  readonly identity: string;
}

function listAll(): Listed[] {
  const { stdout } = new Deno.Command("/bin/ps", {
    args: [
      "-A",
      ..."pid ppid pgid tty lstart".split(" ").flatMap((
        name,
      ) => ["-o", `${name}=`]),
    ],
  }).outputSync();
  const rows = new TextDecoder().decode(stdout)
    .matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*)/gm);
  return [...rows].map(([, pid, parent, group, terminal, start]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    terminal,
    identity: `${pid} ${start}`,
  }));
}

/** A process loses its parent and its terminal when its shell ends, so each is remembered from when it was seen. */
export class Descendants {
  readonly #seen = new Set<string>();

  constructor(readonly leader: number) {}

  /** Looks again, and gives the groups of those that are alive. */
  groups(): number[] {
    const all = listAll();
    const children = Map.groupBy(all, ({ parent }) => parent);
    const leader = all.find(({ pid, parent }) =>
      pid === this.leader && parent === Deno.pid
    );
    // Until it has started a session, it has our own terminal and group.
    const ownTerminal =
      leader?.group === this.leader && /\d/.test(leader.terminal)
        ? leader.terminal
        : undefined;
    const found = new Set(
      all.filter(({ group, terminal, identity }) =>
        group === this.leader || terminal === ownTerminal ||
        this.#seen.has(identity)
      ),
    );
    for (const { pid, identity } of found) {
      this.#seen.add(identity);
      children.get(pid)?.forEach((child) => found.add(child));
    }
    return [...found].map(({ group }) => group);
  }
}
