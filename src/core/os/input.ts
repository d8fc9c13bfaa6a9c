const encoder = new TextEncoder();

/** A child's standard input. Text written in one turn of the event loop goes out in one write. */
export class Input {
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  #unsent = "";

  constructor(stream: WritableStream<Uint8Array>) {
    this.#writer = stream.getWriter();
  }

  write(text: string): void {
    if (text === "") return;
    if (this.#unsent === "") queueMicrotask(() => this.#flush());
    this.#unsent += text;
  }

  /** Waits until the pipe has taken all that was written. */
  async sent(): Promise<void> {
    this.#flush();
    await this.#writer.ready.catch(childHasEnded);
  }

  async close(): Promise<void> {
    this.#flush();
    await this.#writer.close().catch(childHasEnded);
  }

  #flush(): void {
    if (this.#unsent === "") return;
    this.#writer.write(encoder.encode(this.#unsent)).catch(childHasEnded);
    this.#unsent = "";
  }
}

/** A broken pipe needs no handling: whoever waits on the child sees it exit. */
function childHasEnded(): void {}
