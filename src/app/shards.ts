/** Spreads modules that share their settings over the cores, and yet imports their package once. */
import { ifOurs } from "../core/model/errors.ts";
import type { Host } from "../core/os/host.ts";
import type { Document } from "../core/read/read.ts";
import { ForkServer, preludeOf } from "../core/run/fork_server.ts";
import type { Group } from "./groups.ts";
import { hostFor, type HostOptions } from "./sandboxed.ts";

/** Not the number of jobs, on which no verdict may depend. Each shard pays again for what its examples import. */
const MOST_SHARDS = 8;

/** Cuts modules into runs of neighbours, with about as many steps in each. */
export function cut(modules: readonly Document[]): Document[][] {
  const shards: Document[][] = [];
  let left = modules.reduce((sum, { steps }) => sum + steps.length, 0);
  let room = 0;
  for (const [at, module] of modules.entries()) {
    const free = MOST_SHARDS - shards.length;
    const { length } = module.steps;
    if (free > 0 && (room < length / 2 || modules.length - at <= free)) {
      shards.push([]);
      room = left / free;
    }
    shards[shards.length - 1].push(module);
    room -= length;
    left -= length;
  }
  return shards;
}

/**
 * Lends each shard a host whose interpreters are forks. In temporary folders, one server has all of
 * them. A package in a copy belongs to that copy, so there each has a server, and its shards take turns.
 */
export class Shards {
  readonly #stop = new AbortController();
  readonly #servers = new Set<Promise<ForkServer>>();
  readonly #idle: Promise<ForkServer>[] = [];
  #onIdle = Promise.withResolvers<void>();
  #preloaded: readonly Document[];
  #borrowers = 0;
  #unfinished = 0;

  /** Starts to import the first module. `paths` holds all that may join it. */
  constructor(
    readonly first: Document,
    readonly paths: readonly string[],
    readonly options: HostOptions & { signal: AbortSignal },
  ) {
    this.#preloaded = [first];
    this.#add();
  }

  get isStarting(): boolean {
    return this.#idle.length === 0;
  }

  #add(): void {
    const { first, paths, options } = this;
    const signal = AbortSignal.any([options.signal, this.#stop.signal]);
    const start = async () => {
      const { settings } = first;
      const forking = await preludeOf(first)!.adapter.forking!();
      const host = await hostFor(
        paths.map((path) => ({ path, settings })),
        { workdir: settings.workdir === "copy" ? "copy" : "temp" },
        { ...options, signal },
      );
      const server = new ForkServer(host, first, forking, signal);
      if (this.#unfinished > 0) await this.#prepare(server, this.#preloaded);
      else await server.load(first);
      return server;
    };
    const server = start();
    this.#servers.add(server);
    server.catch(() => {}).then(() => this.#giveBack(server));
  }

  async #prepare(server: ForkServer, modules: readonly Document[]) {
    for (const module of modules) await server.load(module);
    return await server.check();
  }

  #giveBack(server: Promise<ForkServer>): void {
    this.#idle.push(server);
    this.#onIdle.resolve();
    this.#onIdle = Promise.withResolvers();
  }

  /** The shards of a group; or the group as it is, if a fork would lose something. */
  async split(group: Group): Promise<Group[]> {
    const shards = cut(group.documents);
    // A package that spans two shards holds the first module of one.
    this.#preloaded = shards.map(([module]) => module).filter(preludeOf);
    const [server] = this.#servers;
    const canFork = await server
      .then((server) => this.#prepare(server, this.#preloaded.slice(1)))
      .catch(ifOurs(() => false));
    if (!canFork) return await this.close().then(() => [group]);
    this.#unfinished = shards.length;
    return shards.map((documents) => ({ documents, shards: this }));
  }

  async lend(): Promise<Host> {
    const isShared = this.first.settings.workdir !== "copy";
    if (++this.#borrowers > this.#servers.size && !isShared) this.#add();
    while (this.#idle.length === 0) await this.#onIdle.promise;
    const lent = isShared ? this.#idle[0] : this.#idle.shift()!;
    const close = async () => {
      this.#borrowers--;
      if (!isShared) this.#giveBack(lent);
      if (--this.#unfinished === 0) await this.close();
    };
    try {
      const server = await lent;
      await server.host.copy?.reset();
      return { ...server.host, fork: server.fork.bind(server), close };
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** Releases the copies that no shard is in, since a large project has room for only one. */
  async releaseCopies(): Promise<void> {
    if (this.first.settings.workdir === "copy") {
      await this.#close(this.#idle.splice(0));
    }
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#close([...this.#servers]);
  }

  async #close(servers: readonly Promise<ForkServer>[]): Promise<void> {
    await Promise.all(
      servers.filter((server) => this.#servers.delete(server))
        .map((server) => server.then((each) => each.close(), ifOurs(() => {}))),
    );
  }
}
