import type { Adapter } from "../model/adapter.ts";
import type { Environment } from "../os/environment.ts";
import type { Host } from "../os/host.ts";

/** The part of an adapter that starts its interpreter and speaks to it. */
export interface Speaker extends Adapter {
  readonly name: string;
  readonly command: readonly string[];
  readonly sentinel: string;
  /** How to get the program, for when it is missing. */
  readonly install?: string;
  /** Default: the `send` and `sentinel` templates, as they stand. */
  readonly driver?: Driver;
  /** Whether a page's shell command opened it, and `command` is that command's words. */
  readonly isHandedOver?: boolean;
}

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

/** What an interpreter is asked to run. */
export interface Request {
  readonly text: string;
  readonly timeoutMs: number;
  /**
   * Absent for a command typed at a prompt. A `script` shows no value, a `cell` only
   * that of its last expression, and a `result` what it prints or else its value.
   */
  readonly mode?: "script" | "cell" | "result";
  /** Whether standard error is wanted apart from the output. */
  readonly splitsErrors?: boolean;
  /** The lines that the page shows under it, without a last `[N]`. */
  readonly shown?: readonly string[];
  /** Compares some of those with some lines of output. */
  matches?(shown: readonly string[], actual: readonly string[]): boolean;
  /** The document's hidden answers; one that is typed is taken out. */
  readonly answers?: { readonly after: string; readonly type: string }[];
  /** Whether it is rehearse's own question to a shell. */
  readonly isAside?: boolean;
}

/** What a dialogue learnt about its command. */
export type Reply =
  & { readonly output: string; readonly errors?: string }
  & ({ readonly exitCode: number } | { readonly refusal: string });

/** What a driver may need to start its interpreter. */
export interface LaunchContext {
  readonly adapter: Speaker;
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
  ask(request: Omit<Request, "timeoutMs">): Dialogue<Reply>;
  /** Drops whatever an interrupt left in the stream. */
  resynchronize(): Dialogue<void>;
  /** Whether `ask` sends all of the command in its first move, so that others can queue behind it. */
  canQueue?(request: Request): boolean;
  /** Stops the running command by other means than Ctrl-C; false if there was nothing to stop. */
  cancel?(): Promise<boolean>;
}

export type Driver = (context: LaunchContext) => Protocol | Promise<Protocol>;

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
  readonly host: Host;
  /** The value of the `postgres` option. */
  readonly url?: string;
}

/** A server that all the interpreters of a page share. */
export interface Service {
  start(context: ServiceContext): Promise<Server>;
  /** For when it did not start: keeps the page's commands from the user's own server. */
  withhold(env: Environment): Environment;
}
