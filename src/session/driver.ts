import type { ResolvedAdapter } from "../adapter/adapter.ts";

export type Environment = Readonly<Record<string, string>>;

/** One appearance of the session's marker in the interpreter's output. */
export interface Mark {
  /** All that was printed since the mark before. */
  readonly before: string;
  /** The rest of the marker's line. */
  readonly answer: string;
}

/** Text to write, perhaps after a Ctrl-C. */
export type Move = string | { readonly afterInterrupt: string };

/** One side of a conversation: each move is answered with the next mark. */
export type Dialogue<Result> = Generator<Move, Result, Mark>;

/** What a dialogue learnt about its command. */
export type Reply =
  | { readonly output: string; readonly exitCode: number }
  | { readonly output: string; readonly refusal: string };

/** What a driver may need to start its interpreter. */
export interface LaunchContext {
  readonly adapter: ResolvedAdapter;
  /** Random letters and digits, the same for the whole session. */
  readonly marker: string;
  /** The environment that the interpreter would get. */
  readonly env: Environment;
  /** The adapter's running service, if it has one. */
  readonly server?: Server;
  /** Makes a private folder that lasts as long as the session. */
  scratchFolder(): string;
}

/** How to start one interpreter and speak the sentinel protocol with it. */
export interface Protocol {
  readonly argv: readonly string[];
  readonly env: Environment;
  /** Waits until the interpreter is ready, and sends the adapter's `init`. */
  greet(): Dialogue<void>;
  ask(command: string): Dialogue<Reply>;
  /** Drops whatever an interrupt left in the stream. */
  resynchronize(): Dialogue<void>;
  /** Whether `ask` sends all of the command in its first move, so that others can queue behind it. */
  canQueue?(command: string): boolean;
  /** Stops the running command by other means than Ctrl-C; false if there was nothing to stop. */
  cancel?(): Promise<boolean>;
}

export type Driver = (context: LaunchContext) => Protocol;

/** A running server, and how an interpreter reaches it. */
export interface Server {
  /** The client to run, in place of the adapter's `command`, with its connection arguments. */
  client(command: readonly string[]): string[];
  /** Turns an environment into the one that the client needs. */
  environment(env: Environment): Environment;
  /** Cancels running work; false if there was none. */
  cancel(): Promise<boolean>;
  stop(): Promise<void>;
}

export interface ServiceContext {
  readonly command: readonly string[];
  readonly env: Environment;
  /** The value of the `postgres` option. */
  readonly url?: string;
}

export type Service = (context: ServiceContext) => Promise<Server>;
