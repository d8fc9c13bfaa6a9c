/** The way in to `workdir: copy`. The code in `copy/` is loaded when the first copy is taken. */
import type { Pool } from "./copy/pool.ts";
import type { Environment } from "./environment.ts";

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

/** A copy of a project, which is its taker's alone until it is released. */
export interface Copy {
  /** The copy of `/a/b` is at `root/a/b`. */
  readonly root: string;
  /** The real paths that are copied: the project, and what its links and its git lead to. */
  readonly originals: readonly string[];
  /** A folder that the processes in the copy must be able to read. */
  readonly hooks: string;
  /** The place in the copy of a path in the project. Any other text is returned as it is. */
  locate(path: string): string;
  /** The variables, made to lead to the copy wherever they led to the project. */
  environment(env: Environment): Environment;
  /** Makes it the project as it stands again. Its paths stay the same. */
  reset(): Promise<void>;
  /** Call it once no process is left in the copy. */
  release(): void;
}

/** Owns the copies, and keeps them from one page and one run to the next. */
export class Copies {
  #pool: Promise<Pool> | undefined;

  /** A copy of the project as it stands now. Release one before you wait for another. */
  async take(request: CopyRequest, options: TakeOptions = {}): Promise<Copy> {
    this.#pool ??= import("./copy/pool.ts").then(({ Pool }) => new Pool());
    return await (await this.#pool).take(request, options);
  }

  /** Removes every copy. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.close();
  }
}
