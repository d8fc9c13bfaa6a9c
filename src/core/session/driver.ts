import type { Adapter } from "../model/adapter.ts";
import type { BlockOptions } from "../model/block_rule.ts";
import type { BlockProgress, Ending } from "../model/ending.ts";
import type { Options } from "../model/options.ts";
import type { Refusal, Stop } from "../model/problem.ts";
import type { Environment } from "../os/environment.ts";
import type { Host } from "../os/host.ts";
import type { TerminalLink, Transport } from "../os/transport.ts";
import type { ErrorFile } from "./error_file.ts";

/** The part of an adapter that starts its interpreter and speaks to it. */
export interface LaunchSpec extends Adapter {
  readonly name: string;
  readonly command: readonly string[];
  /** How to get the program, for when it is missing. */
  readonly install?: string;
  /** Default: the `send` and `sentinel` templates, as they stand. */
  readonly driver?: Driver;
  /** Loads the driver that is used under the `terminal` option. With none, it stays on pipes. With no `sentinel`, it is always used. */
  readonly onTerminal?: () => Promise<Driver>;
  /** Adds to the protocol of either driver what pasted blocks need. Few pages have any, so it is loaded only then. */
  withPasting?(protocol: Protocol): Promise<Protocol>;
  /** Whether a page's shell command opened it, and `command` is that command's words. */
  readonly isHandedOver?: boolean;
}

/** One appearance of the session's marker in the interpreter's output. */
export interface Mark {
  /** All that was printed since the mark before. */
  readonly before: string;
  /** The rest of the marker's line. */
  readonly answer: string;
  /** Given, with no answer, when it was not the marker that came but a pause. */
  readonly pause?: Pause;
}

/**
 * What a terminal's foreground job is doing, as Linux's /proc tells it. Each outranks those after it.
 * - `busy`: some thread is awake.
 * - `reads`: it is blocked in a read of the terminal.
 * - `listens`: it is in select, poll or epoll on the terminal, with no time limit and no child.
 * - `may-listen`: the same with either, so it may be at work.
 * - `unknown`: /proc will not say, as on macOS or for another user's process.
 * - `sleeps`: it waits for something else.
 */
export type Activity =
  | "busy"
  | "reads"
  | "listens"
  | "may-listen"
  | "unknown"
  | "sleeps";

/** A moment at which a terminal has no output to give and no input left unread. */
export interface Pause {
  /** `deaf` says that the last keys were a guess, went unread, and have been taken back. */
  readonly activity: Activity | "deaf";
  /** The time since the last output or input. */
  readonly quietMs: number;
  readonly isLineMode: boolean;
  readonly echoes: boolean;
}

/** Text to write, perhaps after a Ctrl-C; on a terminal also keys to press, or a reason to stop the command. */
export type Move =
  | string
  | { readonly afterInterrupt: string }
  | { readonly keys: string; readonly isAwaited?: boolean }
  | { readonly stop: Stop };

/** Hears what a transport has to tell. */
export interface TransportListener {
  output(bytes: Uint8Array): void;
  pause(pause: Pause): void;
  /** Whether a pause would be of use now. */
  isWatching(): boolean;
}

/** One side of a conversation: each move is answered with the next mark. */
export type Dialogue<Result> = Generator<Move, Result, Mark>;

/**
 * The modes that reading has chosen for a command, where real REPLs differ. They hold no text,
 * so that nothing of the page's output can reach an interpreter.
 */
export type Switches = Readonly<Record<string, boolean | number>>;

/** Lines of a pasted block whose result is recorded wherever they run. */
export interface Watched {
  readonly id: number;
  readonly from: number;
  readonly to: number;
  /** A statement at the `top` level, an `inner` one, or a `link` of a chain of calls. */
  readonly kind: "top" | "inner" | "link";
  /** Whether its comment has no arrow, so that a difference is only worth a warning. */
  readonly isRemark: boolean;
  readonly switches?: Switches;
}

/** A block that its interpreter takes as one file, and the lines of it to run now, from `from` up to `to`. */
export interface Pasted {
  /** Tells the block from all others. */
  readonly id: number;
  /** All of the block, with the text of its results cut out. */
  readonly source: string;
  readonly tag: string;
  readonly from: number;
  readonly to: number;
  /** Whether no more of the block is to run. */
  readonly isLast: boolean;
  readonly watched: readonly Watched[];
}

/** What an interpreter is asked to run. */
export interface Request {
  readonly text: string;
  readonly timeoutMs: number;
  /**
   * Absent for a command typed at a prompt. A `script` shows no value, a `cell` only
   * that of its last expression, and a `result` what it prints or else its value.
   * An `end` runs nothing: it tells that the rest of a pasted block is dropped.
   * An `inner` is never sent: it is a result that the driver records while its block runs.
   */
  readonly mode?: "script" | "cell" | "result" | "inner" | "end";
  readonly switches?: Switches;
  readonly pasted?: Pasted;
  /** Whether standard error is wanted apart from the output. */
  readonly splitsErrors?: boolean;
  /** The lines that the page shows under it, without a last `[N]`. Only a terminal's typist gets them. */
  readonly shown?: readonly string[];
  /** The options of its block, among which a driver finds its own. */
  readonly options?: BlockOptions;
  /** Compares some of those with some lines of output. */
  readonly matches?: LinesMatcher;
  /** The document's hidden answers; one that is typed is taken out. */
  readonly answers?: Answer[];
  /** Whether it is rehearse's own question to a shell. */
  readonly isQuery?: boolean;
  /** Whether it is left running, so that nothing is typed at it and its output waits for `drain`. */
  readonly isUnattended?: boolean;
  /** Whether the next request repeats it with more lines, if it is incomplete. */
  readonly mayStayOpen?: boolean;
}

/** A request as a driver may see it. What it has not seen, it cannot be led to print. */
export function withoutPage<Kind extends Pick<Request, "shown" | "matches">>(
  request: Kind,
): Kind {
  if (!request.shown && !request.matches) return request;
  return { ...request, shown: undefined, matches: undefined };
}

export type LinesMatcher = (
  shown: readonly string[],
  actual: readonly string[],
) => boolean;

export type Answer = NonNullable<Options["answers"]>[number];

/** What a dialogue learnt about its command. */
export type Reply =
  & Pick<Ending, "output" | "errors" | "skipReason" | "forms" | "typedLines">
  & BlockProgress
  & (
    | { readonly exitCode: number; readonly pipeStatuses?: readonly number[] }
    | { readonly refusal: Refusal }
  );

/** What a driver may need to start its interpreter. */
export interface LaunchContext {
  readonly adapter: LaunchSpec;
  /** Random letters and digits, the same for the whole session. */
  readonly marker: string;
  /** The environment that the interpreter would get. */
  readonly env: Environment;
  /** The adapter's running service, if it has one. */
  readonly server?: Server;
  /** The paths of the documents that have something for it to run, in order. */
  readonly documents?: readonly string[];
  /** Where the interpreter will run. */
  readonly host: Pick<Host, "copy" | "devicesRoot">;
  /** Makes a private folder that lasts as long as the session. */
  scratchFolder(): string;
}

/** How to start one interpreter and speak with it. */
export interface Protocol {
  readonly argv: readonly string[];
  readonly env: Environment;
  /** Waits until the interpreter is ready, and sends the adapter's `init`. Gives what a script on its command line did. */
  greet(): Dialogue<Reply | void>;
  ask(request: Omit<Request, "timeoutMs">): Dialogue<Reply>;
  /** Drops whatever an interrupt left in the stream. */
  resynchronize(): Dialogue<unknown>;
  /** Whether `ask` sends all of the command in its first move, so that others can queue behind it. */
  canQueue?(request: Request): boolean;
  /** Stops the running command by other means than Ctrl-C; false if there was nothing to stop. */
  cancel?(): Promise<boolean>;
  /** Where standard error goes under `splitsErrors`, unless the reply holds it. */
  readonly errorFile?: ErrorFile;
  /** What the running command gave when the interpreter ended, going by what came after the last mark. */
  replyAtExit?(
    rest: string,
  ): Pick<Ending, "output" | "typedLines"> & BlockProgress;
  /** Whether it has no marks, and so must hear pauses also while it starts and while a command is stopped. */
  readonly endsAtPause?: boolean;
  /** Starts the process on a terminal. Default: on pipes. */
  connect?(
    start: (terminal: TerminalLink) => Transport,
    listener: TransportListener,
  ): Transport;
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
  /** The options of the page, among which a service finds its own. */
  readonly options: Omit<Options, "skip">;
}

/** A server that all the interpreters of a page share. */
export interface Service {
  start(context: ServiceContext): Promise<Server>;
  /** For when it did not start: keeps the page's commands from the user's own server. */
  withhold(env: Environment): Environment;
}
