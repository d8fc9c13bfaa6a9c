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

/** Where a document's processes live: on this machine as it is, or in a sandbox. */
export interface Host {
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
