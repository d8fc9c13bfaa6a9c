/** Tells at which paths something has happened, for as long as rehearse runs. */
import { join } from "node:path";
import { foldersUp } from "../../core/os/project_folder.ts";

/** Watches a folder from now on, and tells whether that is new. It throws if it cannot. */
type WatchFolder = (folder: string) => boolean;

/** With no path, some events have been lost. */
type OnEvent = (path?: string) => void;

/** Deno queues so many events, and drops the rest. */
const QUEUE_LENGTH = 16;
const BURST_MS = 20;

/** Modified, given other attributes, moved, created or deleted; or the folder itself deleted or moved. */
const EVENTS = 0x2 | 0x4 | 0xc0 | 0x100 | 0x200 | 0x400 | 0x800;
const CLOSE_ON_EXEC = 0x80000;
const HEADER_BYTES = 16;

/** Deno 2's own watcher, on which libraries build, opens the path of each event. So a named pipe would stop it for good. */
export function inotify(onEvent: OnEvent): WatchFolder {
  const libc = Deno.dlopen("libc.so.6", {
    inotify_init1: { parameters: ["i32"], result: "i32" },
    inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32" },
    read: {
      parameters: ["i32", "buffer", "usize"],
      result: "i32",
      nonblocking: true,
    },
  }).symbols;
  const descriptor = libc.inotify_init1(CLOSE_ON_EXEC);
  const folders = new Map<number, string>();

  async function listen(): Promise<void> {
    const bytes = new Uint8Array(65536);
    const view = new DataView(bytes.buffer);
    while (true) {
      const length = await libc.read(descriptor, bytes, BigInt(bytes.length));
      for (let at = 0; at < length;) {
        const folder = folders.get(view.getInt32(at, true));
        const start = at + HEADER_BYTES;
        at = start + view.getUint32(at + 12, true);
        const name = new TextDecoder().decode(bytes.subarray(start, at));
        onEvent(folder && join(folder, name.split("\0")[0]));
      }
    }
  }

  if (descriptor >= 0) listen();
  return (folder) => {
    const name = new TextEncoder().encode(`${folder}\0`);
    const id = libc.inotify_add_watch(descriptor, name, EVENTS);
    if (id < 0) {
      throw new Error(
        "see fs.inotify.max_user_watches and max_user_instances in sysctl",
      );
    }
    const isNew = !folders.has(id);
    folders.set(id, folder);
    return isNew;
  };
}

/** On macOS each added path restarts the stream of events, which takes at most 4,096. So only the outermost are given. */
export function recursiveWatcher(onEvent: OnEvent): WatchFolder {
  const known = new Set<string>();

  async function listen(events: Deno.FsWatcher): Promise<void> {
    let [burst, lastAt] = [0, 0];
    for await (const { kind, paths } of events) {
      burst = performance.now() - lastAt < BURST_MS ? burst + 1 : 1;
      lastAt = performance.now();
      if (burst >= QUEUE_LENGTH) onEvent();
      if (kind !== "access") paths.forEach((path) => onEvent(path));
    }
  }

  return (folder) => {
    if (known.has(folder)) return false;
    const isCovered = foldersUp(folder).some((each) => known.has(each));
    if (!isCovered) listen(Deno.watchFs(folder, { recursive: true }));
    known.add(folder);
    return true;
  };
}
