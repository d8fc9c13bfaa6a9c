import { join } from "node:path";
import type { Copy } from "../../core/os/host.ts";
import type { Environment } from "../../core/os/environment.ts";
import { now, within } from "../../core/os/wait.ts";
import { writeImportHook } from "../../../shells/python/in_copy.ts";
import { LIMIT, TooLargeError } from "./survey.ts";
import { Tree } from "./tree.ts";
import type { CopyRequest, TakeOptions } from "./request.ts";

/** How long pages wait for a copy, rather than take more room than one copy may. */
const WAIT_FOR_ROOM_MS = 300_000;

function copyOf(
  tree: Tree,
  release: () => void,
  { epoch, pages, commands }: TakeOptions,
): Copy {
  const { layout } = tree;
  const hooks = join(tree.scratch.path, "hooks");
  const searchPath = writeImportHook(hooks, layout.root, layout.originals);
  const { largeParts, realRoot } = layout;
  const before = (folder: string, list?: string) =>
    [folder, ...list ? list.split(":").filter((each) => each !== folder) : []]
      .join(":");
  return {
    root: layout.root,
    originals: layout.originals,
    hooks,
    links: largeParts &&
      {
        realRoot,
        hasLargeParts: !largeParts.isEmpty,
        copiesWhole: (folder) => largeParts.copiesWhole(folder),
      },
    locate: (path) => layout.locate(path),
    environment(real) {
      const env: Environment = Object.fromEntries(
        Object.entries(real).map((
          [name, value],
        ) => [name, layout.relocate(value)]),
      );
      return {
        ...env,
        [searchPath]: before(hooks, env[searchPath]),
        // TMPDIR may lie in a real repository.
        GIT_CEILING_DIRECTORIES: before(
          tree.scratch.path,
          env.GIT_CEILING_DIRECTORIES,
        ),
      };
    },
    reset: () => tree.update({ epoch, pages, commands }),
    release,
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
  /** A project that is too large is refused again at once, for as long as the survey took. So not every page pays for one. */
  #refusal: { readonly error: Error; readonly until: number } | undefined;

  constructor(
    readonly projects: readonly string[],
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
      return copyOf(tree, release, options);
    } catch (error) {
      release();
      throw error;
    }
  }

  async #waitForIdle(): Promise<Tree | undefined> {
    if (this.#idle.length === 0 && this.trees.length > 0) {
      const { size } = this.trees[0];
      const hasRoom = (this.trees.length + 1) * size.bytes <= LIMIT.bytes;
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
    const tree = new Tree(this.projects, this.request, this.leftovers);
    try {
      await tree.update(options);
    } catch (error) {
      if (error instanceof TooLargeError) {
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
