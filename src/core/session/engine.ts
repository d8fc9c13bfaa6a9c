import {
  type Ending,
  GRACE_MS,
  LONGEST_TIMER_MS,
  OutputBuffer,
} from "../model/ending.ts";
import type { Stop } from "../model/problem.ts";
import type { Transport } from "../os/transport.ts";
import { delay, now, within } from "../os/wait.ts";
import type {
  Dialogue,
  Mark,
  Pause,
  Protocol,
  Reply,
  Request,
  TransportListener,
} from "./driver.ts";
import { MarkScanner } from "./marks.ts";

type Terms = Pick<Request, "timeoutMs" | "isUnattended">;

interface Job extends Terms {
  readonly canQueue: boolean;
  dialogue: Dialogue<Reply>;
  onEnd: (ending: Ending) => void;
  /** Set when its turn comes. */
  startedAt: number | undefined;
  /** Set from the moment that a limit is passed. */
  stopping?: boolean;
  /** Why it was interrupted, once it has been. */
  stopReason?: Stop;
  resynchronizing?: boolean;
}

const INTERRUPTED: Stop = { kind: "interrupted" };
const OVER_LIMIT: Stop = { kind: "output-limit" };

/** Time for a paused interpreter's last output to be read. */
const SETTLE_MS = 20;
/** The pause before an interrupt is repeated: shells miss one now and then. */
const RETRY_MS = 500;
/** On a terminal, a job that is still there after this long is killed, so that its shell is spared. */
const KILL_JOB_MS = 1000;
/** Time for exit traps and buffered files when a session closes. */
const FAREWELL_MS = 1000;

/** Nothing announces that a file has grown, so it is measured this often. */
const MEASURE_ERRORS_MS = 50;

/** Runs dialogues against one interpreter, in order, each under its deadline. */
export class Engine {
  readonly #protocol: Protocol;
  readonly #transport: Transport;
  readonly #ended: Promise<void>;
  readonly #jobs: Job[] = [];
  /** How many jobs, from the first, have been written to the interpreter. */
  #begun = 0;
  readonly #output = new OutputBuffer();
  #exitCode: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #timerDue = Infinity;
  /** When the output that is being scanned came. One read may end hundreds of commands, and the clock is slow to ask. */
  #readAt: number | undefined;

  constructor(
    protocol: Protocol,
    marker: string,
    connect: (listener: TransportListener) => Transport,
  ) {
    this.#protocol = protocol;
    const scanner = new MarkScanner(
      marker,
      (text) => this.#onText(text),
      (answer) => this.#onMark(answer),
    );
    // A command that is being stopped gets no more answers.
    const isWatching = () => {
      const job = this.#jobs[0];
      return this.#begun > 0 &&
        (protocol.endsAtPause ?? job.resynchronizing ??
          !(job.stopping || job.isUnattended));
    };
    this.#transport = connect({
      output: (bytes) => {
        this.#readAt = now();
        scanner.push(bytes);
        this.#readAt = undefined;
      },
      pause: (pause) => {
        // A question may end with the marker's first letters.
        if (pause.activity !== "busy") scanner.release();
        if (isWatching()) this.#onMark("", pause);
      },
      isWatching,
    });
    this.#ended = this.#transport.exited.then((exitCode) => {
      scanner.end();
      this.#onExit(exitCode);
    });
  }

  submit(
    dialogue: Dialogue<Reply>,
    { timeoutMs, isUnattended }: Terms,
    onEnd: Job["onEnd"],
    canQueue = false,
  ): void {
    this.#jobs.push({
      dialogue,
      timeoutMs,
      canQueue,
      isUnattended,
      onEnd,
      startedAt: undefined,
    });
    if (this.#exitCode === undefined) this.#beginJobs();
    else this.#onExit(this.#exitCode);
  }

  /** Stops the running command, and the interpreter too if more commands are on their way to it. */
  interrupt(): void {
    if (this.#jobs.length > 1) {
      this.#jobs[0].stopReason = INTERRUPTED;
      this.#transport.signal("SIGKILL");
    } else if (this.#jobs.length === 1) this.#stop(this.#jobs[0], INTERRUPTED);
  }

  /** Takes what the running command has printed since the last call, which then counts against no limit. */
  drain(): string {
    return this.#output.drain();
  }

  async close(): Promise<void> {
    const [job] = this.#jobs;
    // Stopped as its reader would stop it, a server can clean up, and its shell collects it.
    if (job?.isUnattended) {
      this.#transport.signal("SIGINT");
      await within(FAREWELL_MS, endOf(job));
    }
    this.#transport.endInput();
    const idle = this.#jobs.length === 0;
    if (!idle || !await within(FAREWELL_MS, this.#ended)) {
      this.#transport.signal("SIGKILL");
    }
    await this.#ended;
  }

  #beginJobs(): void {
    const jobs = this.#jobs;
    while (this.#begun < jobs.length) {
      const job = jobs[this.#begun];
      if (this.#begun === 0) this.#startClock(job, now());
      else if (!job.canQueue || !jobs[0].canQueue || jobs[0].stopping) return;
      this.#begun++;
      this.#step(job);
      if (this.#protocol.errorFile?.isOpen) {
        this.#wakeBy(now() + MEASURE_ERRORS_MS);
      }
    }
  }

  #step(job: Job, mark?: Mark): void {
    const { done, value } = mark
      ? job.dialogue.next(mark)
      : job.dialogue.next();
    if (done) return this.#finish(job, value);
    if (typeof value === "string") return this.#transport.write(value);
    if ("keys" in value) {
      return this.#transport.press?.(value.keys, value.isAwaited);
    }
    if ("stop" in value) return void this.#stop(job, value.stop);
    this.#transport.signal("SIGINT");
    this.#transport.write(value.afterInterrupt);
  }

  #finish(job: Job, reply: Reply): void {
    if (job.stopReason && !job.resynchronizing && this.#begun === 1) {
      job.resynchronizing = true;
      job.dialogue = followedBy(this.#protocol.resynchronize(), reply);
      return this.#step(job);
    }
    const stopReason = this.#isOverLimit() ? OVER_LIMIT : job.stopReason;
    const refusal = "refusal" in reply ? reply.refusal : undefined;
    const time = this.#readAt ?? now();
    job.onEnd({
      ...reply,
      kind: kindOf(stopReason ?? refusal),
      errors: reply.errors ?? this.#protocol.errorFile?.take(),
      exitCode: "exitCode" in reply ? reply.exitCode : null,
      problem: stopReason ?? refusal,
      durationMs: time - (job.startedAt ?? time),
      ended: false,
    });
    this.#output.drain();
    this.#jobs.shift();
    if (--this.#begun > 0) this.#startClock(this.#jobs[0], time);
    this.#beginJobs();
  }

  #isOverLimit(): boolean {
    return this.#output.overflowed ||
      (this.#protocol.errorFile?.overflowed ?? false);
  }

  #onText(text: string): void {
    this.#output.add(text);
    if (this.#output.overflowed && this.#begun > 0) {
      this.#stop(this.#jobs[0], OVER_LIMIT);
    }
  }

  #onMark(answer: string, pause?: Pause): void {
    if (this.#begun === 0) return;
    this.#step(this.#jobs[0], { before: this.#output.take(), answer, pause });
  }

  #onExit(exitCode: number): void {
    this.#exitCode = exitCode;
    clearTimeout(this.#timer);
    this.#begun = 0;
    for (const job of this.#jobs.splice(0)) {
      const { stopReason, startedAt = now() } = job;
      const rest = this.#output.take();
      job.onEnd({
        ...this.#protocol.replyAtExit?.(rest) ?? { output: rest },
        kind: stopReason ? kindOf(stopReason) : "exited",
        errors: this.#protocol.errorFile?.take(),
        exitCode,
        problem: stopReason ?? { kind: "interpreter-ended", exitCode },
        durationMs: now() - startedAt,
        ended: true,
      });
    }
  }

  #startClock(job: Job, time: number): void {
    job.startedAt = time;
    this.#wakeBy(time + job.timeoutMs);
  }

  /** One timer serves every command: setting one for each costs more than an `echo` does. */
  #wakeBy(due: number): void {
    if (this.#timerDue <= due) return;
    clearTimeout(this.#timer);
    this.#timerDue = due;
    this.#timer = setTimeout(() => {
      this.#timerDue = Infinity;
      if (this.#begun === 0) return;
      const job = this.#jobs[0];
      const deadline = job.startedAt! + job.timeoutMs;
      const time = now();
      if (time >= deadline) {
        this.#stop(job, { kind: "timeout", ms: job.timeoutMs });
      } else if (this.#isOverLimit()) this.#stop(job, OVER_LIMIT);
      else if (!this.#protocol.errorFile?.isOpen) this.#wakeBy(deadline);
      else this.#wakeBy(Math.min(deadline, time + MEASURE_ERRORS_MS));
    }, Math.min(Math.max(due - now(), 0), LONGEST_TIMER_MS));
  }

  async #stop(job: Job, reason: Stop): Promise<void> {
    if (job.stopping) return;
    job.stopping = true;
    const ended = endOf(job);
    const othersAreQueued = this.#begun > 1;
    if (othersAreQueued) {
      // Paused, the interpreter cannot reach the next command, which the signal would then hit.
      this.#transport.signal("SIGSTOP");
      await delay(SETTLE_MS);
      if (this.#jobs[0] === job) {
        job.stopReason ??= reason;
        this.#transport.signal("SIGINT");
      }
      this.#transport.signal("SIGCONT");
      if (await within(GRACE_MS, ended)) return;
    } else {
      job.stopReason = reason;
      if (await this.#interruptUntilEnded(job, ended)) return;
    }
    job.stopReason = { ...reason, wasKilled: true };
    this.#transport.signal("SIGKILL");
  }

  async #interruptUntilEnded(job: Job, ended: Promise<void>): Promise<boolean> {
    for (let waited = 0; waited < GRACE_MS; waited += RETRY_MS) {
      const isRunning = () => this.#jobs[0] === job && !job.resynchronizing;
      const cancelled = isRunning() && await this.#protocol.cancel?.();
      if (!cancelled && isRunning()) this.#transport.signal("SIGINT");
      // A nested program outlasts any number of Ctrl-Cs.
      if (isRunning() && waited >= KILL_JOB_MS) this.#transport.killJob?.();
      if (await within(RETRY_MS, ended)) return true;
    }
    return false;
  }
}

/** Settles when a job that is still running ends. */
function endOf(job: Job): Promise<void> {
  const { onEnd } = job;
  return new Promise((resolve) => {
    job.onEnd = (ending) => resolve(onEnd(ending));
  });
}

function kindOf(stop: Stop | undefined): Ending["kind"] {
  if (!stop) return "finished";
  return ["timeout", "output-limit", "interrupted"].includes(stop.kind)
    ? "timed-out"
    : "incomplete";
}

function* followedBy(
  dialogue: Dialogue<unknown>,
  reply: Reply,
): Dialogue<Reply> {
  yield* dialogue;
  return reply;
}
