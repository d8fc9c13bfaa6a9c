/** The way in to a copy of the project. The rest of this folder is loaded when the first copy is taken. */
import type { Copy } from "../../core/os/host.ts";
import { outermost, projectOf } from "../../core/os/project_folder.ts";
import type { Pool } from "./pool.ts";
import type { CopyRequest, TakeOptions } from "./request.ts";

/** Owns the copies, and keeps them from one page and one run to the next. */
export class Copies {
  /** The real paths at which earlier pages have made something in their copies. */
  readonly leftovers = new Set<string>();
  readonly #pools = new Map<string, Pool>();

  /** A copy of the project as it stands now. Release one before you wait for another. */
  async take(request: CopyRequest, options: TakeOptions = {}): Promise<Copy> {
    const { Pool } = await import("./pool.ts");
    const { isSandboxed, linksLargeParts = false } = request;
    const folders = outermost(
      [...new Set(request.folders)].map((folder) =>
        projectOf(folder, !isSandboxed)
      ),
    );
    const key = JSON.stringify([folders, isSandboxed, linksLargeParts]);
    const pool = this.#pools.get(key) ??
      new Pool({ ...request, folders }, this.leftovers);
    this.#pools.set(key, pool);
    return await pool.take(options);
  }

  /** Removes every copy. */
  async close(): Promise<void> {
    const trees = [...this.#pools.values()].flatMap(({ trees }) => trees);
    this.#pools.clear();
    await Promise.all(trees.map((tree) => tree.remove()));
  }
}
