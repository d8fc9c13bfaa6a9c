/** Tells at which paths something has happened. */
import { join } from "node:path";
import { outermost } from "../../core/os/project_folder.ts";

export interface FolderEvents {
  /** Watches these folders from now on. It throws if one cannot be watched. */
  watch(folders: readonly string[]): void;
  close(): void;
}

/** With no path, some events have been lost. */
type OnEvent = (path?: string) => void;

/** Deno queues so many events, and drops the rest. */
const QUEUE_LENGTH = 16;
const BURST_MS = 20;

/** Modified, given other attributes, moved, created or deleted; or the folder itself deleted or moved. */
const EVENTS = 0x2 | 0x4 | 0xc0 | 0x100 | 0x200 | 0x400 | 0x800;
const CLOSE_ON_EXEC = 0x80000;
const HEADER_BYTES = 16;

/** Deno 2's own watcher opens the path of each event, so a named pipe would stop it for good. */
function inotify(onEvent: OnEvent): FolderEvents {
  const libc = Deno.dlopen("libc.so.6", {
    inotify_init1: { parameters: ["i32"], result: "i32" },
    inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32" },
    inotify_rm_watch: { parameters: ["i32", "i32"], result: "i32" },
    read: {
      parameters: ["i32", "buffer", "usize"],
      result: "i32",
      nonblocking: true,
    },
    close: { parameters: ["i32"], result: "i32" },
  }).symbols;
  const descriptor = libc.inotify_init1(CLOSE_ON_EXEC);
  const folders = new Map<number, string>();
  let isOpen = true;

  async function listen(): Promise<void> {
    const bytes = new Uint8Array(65536);
    const view = new DataView(bytes.buffer);
    while (isOpen) {
      const length = await libc.read(descriptor, bytes, BigInt(bytes.length));
      for (let at = 0; at < length && isOpen;) {
        const [id, start] = [view.getInt32(at, true), at + HEADER_BYTES];
        at = start + view.getUint32(at + 12, true);
        const [name] = new TextDecoder().decode(bytes.subarray(start, at))
          .split("\0");
        if (id === -1) onEvent();
        else if (folders.has(id)) onEvent(join(folders.get(id)!, name));
      }
    }
    libc.close(descriptor);
  }

  if (descriptor >= 0) listen();
  return {
    watch(paths) {
      const stale = new Set(folders.keys());
      for (const path of paths) {
        const name = new TextEncoder().encode(`${path}\0`);
        const id = libc.inotify_add_watch(descriptor, name, EVENTS);
        if (id < 0) {
          throw new Error(
            "see fs.inotify.max_user_watches and max_user_instances in sysctl",
          );
        }
        folders.set(id, path);
        stale.delete(id);
      }
      for (const id of stale) {
        libc.inotify_rm_watch(descriptor, id);
        folders.delete(id);
      }
    },
    close() {
      isOpen = false;
      // The end of a watch is an event, which ends the read that is under way.
      this.watch([]);
    },
  };
}

/** On macOS each added path restarts the stream of events, which takes at most 4,096. So only the outermost are given. */
export function recursiveWatcher(onEvent: OnEvent): FolderEvents {
  let watcher: Deno.FsWatcher | undefined;
  let roots = "";

  async function listen(events: Deno.FsWatcher): Promise<void> {
    let [burst, lastAt] = [0, 0];
    for await (const { kind, paths } of events) {
      burst = performance.now() - lastAt < BURST_MS ? burst + 1 : 1;
      lastAt = performance.now();
      if (burst >= QUEUE_LENGTH) onEvent();
      if (kind !== "access") paths.forEach((path) => onEvent(path));
    }
  }

  return {
    watch(folders) {
      const all = new Set(folders);
      const tops = outermost(
        folders.filter((path) => !all.has(join(path, ".."))),
      );
      if (tops.join("\0") === roots) return;
      const old = watcher;
      listen(watcher = Deno.watchFs(tops, { recursive: true }));
      roots = tops.join("\0");
      old?.close();
    },
    close: () => watcher?.close(),
  };
}

export function folderEvents(onEvent: OnEvent): FolderEvents {
  return Deno.build.os === "linux"
    ? inotify(onEvent)
    : recursiveWatcher(onEvent);
}
