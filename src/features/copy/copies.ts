/** The way in to `workdir: copy`. The code in `copy/` is loaded when the first copy is taken. */
import type { Pool } from "./pool.ts";
import type { Copy } from "../../core/os/host.ts";

/** What to copy, and for whom. */
export interface CopyRequest {
  /** The project of each is copied whole. */
  readonly folders: readonly string[];
  /** In the sandbox, a link may not bring in anything from outside the project. */
  readonly isSandboxed: boolean;
}

export interface TakeOptions {
  readonly signal?: AbortSignal;
  /** Names a time in which the project does not change, so that it is searched for changes only once. */
  readonly epoch?: symbol;
}

/** Owns the copies, and keeps them from one page and one run to the next. */
export class Copies {
  #pool: Promise<Pool> | undefined;

  /** A copy of the project as it stands now. Release one before you wait for another. */
  async take(request: CopyRequest, options: TakeOptions = {}): Promise<Copy> {
    this.#pool ??= import("./pool.ts").then(({ Pool }) => new Pool());
    return await (await this.#pool).take(request, options);
  }

  /** Removes every copy. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.close();
  }
}
