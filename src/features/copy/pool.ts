import { join } from "node:path";
import type { Copy } from "../../core/os/host.ts";
import { statOf } from "../../core/os/text_file.ts";
import { now, within } from "../../core/os/wait.ts";
import { writeImportHook } from "../../../shells/python/in_copy.ts";
import { MOST_BYTES } from "./survey.ts";
import { Tree } from "./tree.ts";
import type { CopyRequest, TakeOptions } from "./request.ts";

/** How long pages wait for a copy, rather than take more room than one copy may. */
const WAIT_FOR_ROOM_MS = 300_000;
const CEILINGS = "GIT_CEILING_DIRECTORIES";

/** Puts a folder first in a list such as PYTHONPATH. */
function prepended(folder: string, list?: string): string {
  const others = list ? list.split(":").filter((each) => each !== folder) : [];
  return [folder, ...others].join(":");
}

function copyOf(tree: Tree, options: TakeOptions, release: () => void): Copy {
  const { layout, scratch } = tree;
  const { root, originals, realRoot, largeParts } = layout;
  const hooks = join(scratch.path, "hooks");
  const searchPath = writeImportHook(hooks, root, originals);
  return {
    root,
    originals,
    realRoot,
    largeParts,
    hooks,
    release,
    locate: (path) => layout.locate(path),
    environment(real) {
      const env = { ...real };
      for (const [name, value] of Object.entries(real)) {
        // Read as text, the neighbour "/src/app old" would be the project and a word.
        const isPath = value.startsWith("/") && statOf(value);
        env[name] = isPath ? layout.locate(value) : layout.relocate(value);
      }
      env[searchPath] = prepended(hooks, env[searchPath]);
      // TMPDIR may lie in a real repository.
      env[CEILINGS] = prepended(scratch.path, env[CEILINGS]);
      return env;
    },
    reset: () => tree.update({ ...options, signal: undefined }),
  };
}

/**
 * The copies of one project. Another is made only when pages have waited for one as long as the last took
 * to make. So a small project soon has one for each worker, and a large one is not copied to save a moment.
 */
export class Pool {
  readonly trees: Tree[] = [];
  readonly #idle: Tree[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #onRelease = () => {};
  #patienceMs = 0;
  /** A failure, as of a project that is too large, is repeated at once for as long as it took. So not every page waits for one. */
  #refusal: { readonly error: unknown; readonly until: number } | undefined;

  constructor(
    readonly request: CopyRequest,
    readonly leftovers: Set<string>,
  ) {}

  async take(options: TakeOptions): Promise<Copy> {
    const turn = this.#queue.then(async () => {
      const idle = await this.#waitForIdle();
      return { tree: idle ?? await this.#make(options), isNew: !idle };
    });
    this.#queue = turn.catch(() => {});
    const { tree, isNew } = await turn;
    const release = () => {
      this.#idle.push(tree);
      this.#onRelease();
    };
    try {
      if (!isNew) {
        // Under a new name, so that output which holds the path differs in a second run too.
        tree.move();
        await tree.update(options);
      }
      return copyOf(tree, options, release);
    } catch (error) {
      release();
      throw error;
    }
  }

  async #waitForIdle(): Promise<Tree | undefined> {
    if (this.#idle.length === 0 && this.trees.length > 0) {
      const hasRoom =
        (this.trees.length + 1) * this.trees[0].bytes <= MOST_BYTES;
      const startedAt = now();
      await within(
        hasRoom ? Math.max(0, this.#patienceMs) : WAIT_FOR_ROOM_MS,
        new Promise<void>((resolve) => this.#onRelease = resolve),
      );
      this.#patienceMs -= now() - startedAt;
    }
    return this.#idle.pop();
  }

  async #make(options: TakeOptions): Promise<Tree> {
    const startedAt = now();
    if (this.#refusal && startedAt < this.#refusal.until) {
      throw this.#refusal.error;
    }
    const tree = new Tree(this.request, this.leftovers);
    try {
      await tree.update(options);
    } catch (error) {
      if (!options.signal?.aborted) {
        this.#refusal = { error, until: 2 * now() - startedAt };
      }
      await tree.scratch.remove();
      throw error;
    }
    this.#patienceMs = now() - startedAt;
    this.trees.push(tree);
    return tree;
  }
}
