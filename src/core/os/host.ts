import type { Environment } from "./environment.ts";
import { type Scratch, scratchFolder } from "./scratch.ts";

/** A process to start. */
export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly uid?: number;
  readonly gid?: number;
}

/** A copy of a project, which is its taker's alone until it is released. */
export interface Copy {
  /** The copy of `/a/b` is at `root/a/b`. */
  readonly root: string;
  /** The real paths that are copied: the project, and what its links and its git lead to. */
  readonly originals: readonly string[];
  /** A folder that the processes in the copy must be able to read. */
  readonly hooks: string;
  /** Unless this is empty, links in the copy need the real `/a/b` to be readable at `realRoot/a/b`. */
  readonly realRoot: string;
  /** Given if large parts are linked. */
  readonly largeParts?: {
    readonly isEmpty: boolean;
    /** Whether a real folder is in the copy, and not behind a link. */
    copiesWhole(folder: string): boolean;
  };
  /** The place in the copy of a path in the project. Any other text is returned as it is. */
  locate(path: string): string;
  /** The variables, made to lead to the copy wherever they led to the project. */
  environment(env: Environment): Environment;
  /** Makes it the project as it stands again. Its paths stay the same. */
  reset(): Promise<void>;
  /** Call it once no process is left in the copy. */
  release(): void;
}

/** Where a document's processes live: on this machine as it is, or in a sandbox. */
export interface Host {
  /** The copy of the project that they work in, if they do. */
  readonly copy?: Copy;
  /** Whether they are cut off from the network and from most files. */
  readonly isSandbox?: boolean;
  /** If they have a `/dev` of their own, the path by which we reach the folder that holds it. */
  readonly devicesRoot?: string;
  /** What to start in order to have this process run there. */
  launch(launch: Launch): Launch;
  /** Makes a private folder that those processes can write. */
  scratchFolder(): Scratch;
  close(): Promise<void>;
}

export const THIS_MACHINE: Host = {
  launch: (launch) => launch,
  scratchFolder: () => scratchFolder(),
  close: () => Promise.resolve(),
};

/** The same host, with every process led to the copy. Closing it releases the copy. */
export function inCopy(host: Host, copy: Copy): Host {
  return {
    ...host,
    copy,
    launch: ({ argv, env, ...rest }) =>
      host.launch({
        ...rest,
        argv: argv.map(copy.locate),
        env: copy.environment(env),
      }),
    close: () => host.close().finally(copy.release),
  };
}
