/** Follows a child's descendants with `ps`, where there is no /proc to tell their session, as on macOS. */

const FIELDS = ["pid=", "ppid=", "pgid=", "tty=", "sess=", "lstart="];

function listAll() {
  const args = ["-A", ...FIELDS.flatMap((field) => ["-o", field])];
  const { stdout } = new Deno.Command("/bin/ps", { args }).outputSync();
  const rows = new TextDecoder().decode(stdout)
    .matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+ +\S+) +(.*)/gm);
  return [...rows].map(([, pid, parent, group, terminal, start]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    // With its session, since a container has a pts/0 of its own. On macOS that is always 0.
    terminal,
    // With the time of its start, since ids are used again.
    identity: `${pid} ${start}`,
  }));
}

/** Makes a function that lists their groups. A process loses its parent and its terminal when its shell ends, so each is remembered. */
export function groupsByPs(leader: number): () => number[] {
  const seen = new Set<string>();
  return () => {
    const all = listAll();
    const children = Map.groupBy(all, ({ parent }) => parent);
    // Until it has started a session, it has our own terminal and group.
    const ownTerminal = children.get(Deno.pid)?.find((
      { pid, group, terminal },
    ) => pid === leader && group === leader && /^\w/.test(terminal))?.terminal;
    const found = new Set(
      all.filter(({ group, terminal, identity }) =>
        group === leader || terminal === ownTerminal || seen.has(identity)
      ),
    );
    for (const { pid, identity } of found) {
      seen.add(identity);
      children.get(pid)?.forEach((child) => found.add(child));
    }
    return [...found].map(({ group }) => group);
  };
}
