/** The way in to a copy of the project. The rest of this folder is loaded when the first copy is taken. */
import type { Pool } from "./pool.ts";
import type { Copy } from "../../core/os/host.ts";
import type { CopyRequest, TakeOptions } from "./request.ts";

/** Owns the copies, and keeps them from one page and one run to the next. */
export class Copies {
  #pool: Promise<Pool> | undefined;

  /** A copy of the project as it stands now. Release one before you wait for another. */
  async take(request: CopyRequest, options: TakeOptions = {}): Promise<Copy> {
    this.#pool ??= import("./pool.ts").then(({ Pool }) => new Pool());
    return await (await this.#pool).take(request, options);
  }

  /** The real paths at which earlier pages have made something in their copies. */
  async leftovers(): Promise<ReadonlySet<string>> {
    return (await this.#pool)?.leftovers ?? new Set();
  }

  /** Removes every copy. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.close();
  }
}
