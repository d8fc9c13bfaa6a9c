import type { Step } from "../core/read/steps.ts";
import { displayWidth } from "../core/match/terminal.ts";
import { headOf, oneLine } from "../report/text.ts";
import { print, write } from "./output.ts";

const REFRESH_MS = 100;
/** Some CI services end a step that is silent for long. */
const HEARTBEAT_MS = 60_000;
const ERASE_LINE = "\r\x1b[K";

/** Shows how far the run is, and what is running: on one line that is redrawn, or else once a minute. */
export class Progress {
  readonly #timer: ReturnType<typeof setInterval>;
  /** By document, in the order of the files. */
  readonly #running = new Map<string, { step: Step; since: number }>();
  #filesDone = 0;
  #stepsBegun = 0;
  #isShown = false;

  constructor(readonly fileCount: number, readonly isLive: boolean) {
    const everyMs = isLive ? REFRESH_MS : HEARTBEAT_MS;
    this.#timer = setInterval(() => this.#draw(), everyMs);
  }

  begin(path: string, step: Step): void {
    this.#stepsBegun++;
    this.#running.set(path, { step, since: Date.now() });
  }

  /** Also clears the line, so that the document's report can be printed. */
  finish(path: string): void {
    this.#filesDone++;
    this.#running.delete(path);
    this.#clear();
  }

  /** Shows nothing until the next step begins. */
  hide(): void {
    this.#running.clear();
    this.#clear();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#clear();
  }

  #clear(): void {
    if (this.#isShown) write(Deno.stderr, ERASE_LINE);
    this.#isShown = false;
  }

  #draw(): void {
    const [first] = this.#running;
    if (first === undefined) return;
    const [path, { step, since }] = first;
    const seconds = Math.floor((Date.now() - since) / 1000);
    const count = `file ${this.#filesDone + 1}/${this.fileCount}`;
    const time = seconds > 0 ? `(${seconds} s) ` : "";
    const title = "title" in step && step.title;
    const command = headOf(title || step.text).replaceAll("\t", " ");
    const place = `${oneLine(path)}:${step.line}`;
    const line = [
      ...`[${count}, ${this.#stepsBegun - 1} run] ${place} ${time}${command}`,
    ];
    if (!this.isLive) return print(Deno.stderr, [line.join("")]);
    // One that has hung up is no terminal any more.
    if (!Deno.stderr.isTerminal()) return;
    // A line that wraps cannot be erased.
    const width = (Deno.consoleSize().columns || 80) - 1;
    while (displayWidth(line.join("")) > width) line.pop();
    write(Deno.stderr, ERASE_LINE + line.join(""));
    this.#isShown = true;
  }
}
