import { Buffer } from "node:buffer";
import { RehearseError } from "../../core/model/errors.ts";

export const COLUMNS = 80;
export const ROWS = 24;

const SYSTEM = Deno.build.os === "darwin"
  ? {
    libc: "libSystem.dylib",
    O_NOCTTY_NONBLOCK_CLOEXEC: 0x20000 | 0x4 | 0x1000000,
    TIOCSWINSZ: 0x80087467,
    TCIFLUSH: 1,
    ICANON: 0x100,
    /** Where `c_lflag` is in a termios, counted in 32-bit words. */
    localFlags: 6,
  }
  : {
    libc: "libc.so.6",
    O_NOCTTY_NONBLOCK_CLOEXEC: 0x100 | 0x800 | 0x80000,
    TIOCSWINSZ: 0x5414,
    TCIFLUSH: 0,
    ICANON: 0x2,
    localFlags: 3,
  };
const OPEN_FLAGS = 0x2 | SYSTEM.O_NOCTTY_NONBLOCK_CLOEXEC;
const [POLLIN, ECHO, IUTF8, TCSANOW] = [0x1, 0x8, 0x4000, 0];

const TIOCGPTN = 0x80045430n;

const BYTES = {
  parameters: ["i32", "buffer", "usize"],
  result: "i32",
} as const;
const POLL = { parameters: ["buffer", "usize", "i32"], result: "i32" } as const;
const ON_DESCRIPTOR = { parameters: ["i32"], result: "i32" } as const;

const libc = Deno.dlopen(SYSTEM.libc, {
  grantpt: ON_DESCRIPTOR,
  unlockpt: ON_DESCRIPTOR,
  ptsname_r: BYTES,
  open: { parameters: ["buffer", "i32"], result: "i32" },
  close: ON_DESCRIPTOR,
  read: BYTES,
  write: BYTES,
  poll: POLL,
  pollAside: { ...POLL, name: "poll", nonblocking: true },
  // Apple's Arm chips take a variadic argument from the stack, where the ninth goes, so it is given twice.
  ioctl: {
    // deno-fmt-ignore
    parameters: ["i32", "usize", "buffer", "i32", "i32", "i32", "i32", "i32", "buffer"],
    result: "i32",
  },
  tcgetattr: { parameters: ["i32", "buffer"], result: "i32" },
  tcsetattr: { parameters: ["i32", "i32", "buffer"], result: "i32" },
  tcgetpgrp: ON_DESCRIPTOR,
  tcflush: { parameters: ["i32", "i32"], result: "i32" },
}).symbols;

/** Ctrl-D: in the middle of a line it hands over what has been typed. It is never echoed. */
const HAND_OVER = "\x04";
/** Ctrl-V: the next character has no special meaning. */
const LITERAL = "\x16";

/** A line is cut silently at 1,024 bytes on macOS and at 4,096 on Linux, so it goes in parts. */
function inParts(text: string): string[] {
  return text.match(/[\0-\x7f]{1,500}|[^\0-\x7f]{1,250}/gu) ?? [];
}

function open(path: string): number {
  return libc.open(Buffer.from(`${path}\0`), OPEN_FLAGS);
}

/** Lets the program's side of a terminal be opened, and gives its name. */
function unlockedName(master: number): string | undefined {
  if (Deno.build.os === "linux") {
    // Older versions of grantpt and ptsname look for the device in our own /dev.
    const number = new Uint32Array(1);
    const isNamed = libc.unlockpt(master) === 0 &&
      libc.ioctl(master, TIOCGPTN, number, 0, 0, 0, 0, 0, number) === 0;
    return isNamed ? `/dev/pts/${number[0]}` : undefined;
  }
  const name = Buffer.alloc(128);
  const isNamed = libc.grantpt(master) === 0 && libc.unlockpt(master) === 0 &&
    libc.ptsname_r(master, name, BigInt(name.length)) === 0;
  return isNamed ? name.toString("utf8", 0, name.indexOf(0)) : undefined;
}

/** A pseudo-terminal, made with libc alone. Once it is closed, its methods do nothing. */
export class Pty {
  /** The device, as the processes on it know it. */
  readonly name: string;
  /** Where we reach that device. */
  readonly path: string;
  #master: number;
  /** Our own copy of the program's side, which tells whether input has been read. */
  #slave: number;
  readonly #firstMode: Uint32Array;
  readonly #buffer = new Uint8Array(65536);
  /** A field, since Deno 1 may free a temporary buffer during a `nonblocking` call. */
  readonly #outputRequest: Int32Array;
  #waiting: Promise<number> | undefined;
  /** Each is run once the input before it has been read, so none can overflow the terminal. */
  #unsent: (() => void)[] = [];

  /** With a root, the terminal is one of those in that root's own `/dev`, and so has a name there. */
  constructor(root = "") {
    const master = this.#master = open(`${root}/dev/ptmx`);
    this.#outputRequest = new Int32Array([master, POLLIN]);
    this.name = unlockedName(master) ?? "";
    this.path = root + this.name;
    this.#slave = this.name ? open(this.path) : -1;
    if (this.#slave < 0) {
      libc.close(master);
      throw new RehearseError(
        "cannot open a terminal: this system has no /dev/ptmx, or none is free",
      );
    }
    const size = new Uint16Array([ROWS, COLUMNS, 0, 0]);
    libc.ioctl(master, BigInt(SYSTEM.TIOCSWINSZ), size, 0, 0, 0, 0, 0, size);
    this.#firstMode = this.#getMode();
    this.#firstMode[0] |= IUTF8;
    this.#setMode(this.#firstMode);
  }

  /** Whether input reaches the program a line at a time, and whether the terminal shows it. */
  get mode(): { isLineMode: boolean; echoes: boolean } {
    const flags = this.#getMode()[SYSTEM.localFlags];
    return {
      isLineMode: (flags & SYSTEM.ICANON) !== 0,
      echoes: (flags & ECHO) !== 0,
    };
  }

  get foregroundGroup(): number {
    return libc.tcgetpgrp(this.#master);
  }

  get hasUnreadInput(): boolean {
    return this.#unsent.length > 0 || this.#deliverInput();
  }

  /** Waits until there is output, but no longer than `ms`. */
  async waitForOutput(ms: number): Promise<void> {
    this.#sendMore();
    const limit = this.#unsent[0] ? 1 : ms;
    await (this.#waiting = libc.pollAside(this.#outputRequest, 1n, limit));
  }

  /** The output that is there now, valid until the next read. */
  read(): Uint8Array {
    let length = 0;
    while (length < this.#buffer.length) {
      const free = this.#buffer.subarray(length);
      const count = libc.read(this.#master, free, BigInt(free.length));
      if (count <= 0) break;
      length += count;
    }
    return this.#buffer.subarray(0, length);
  }

  /** Presses keys as a person would. */
  press(keys: string): void {
    const parts = keys.length > 250 ? inParts(keys) : [keys];
    const isLong = (at: number) =>
      at < parts.length - 1 && parts[at + 1] !== "\r";
    this.#send(parts, (part, at) => {
      this.#write(isLong(at) && this.mode.isLineMode ? part + HAND_OVER : part);
    });
  }

  /** Presses Ctrl-C, ahead of all that waits to be typed. */
  interrupt(): void {
    this.#unsent = [];
    this.#write("\x03");
  }

  /** Gives text to whoever reads next, with no echo and with no character taken for a key. */
  writeUnechoed(text: string): void {
    // As a line editor would, mend the mode that a program left behind.
    if (!this.mode.isLineMode) this.#setMode(this.#firstMode);
    this.#send(inParts(text), (part) => {
      const [mode, quiet] = [this.#getMode(), this.#firstMode.slice()];
      quiet[SYSTEM.localFlags] &= ~ECHO;
      this.#setMode(quiet);
      // With its newlines made literal too, the reader cannot wake before the echo is back on.
      this.#write(part.replace(/[^ -~\x80-\uffff]/g, `${LITERAL}$&`));
      this.#deliverInput();
      this.#setMode(mode);
      this.#write(HAND_OVER);
    });
  }

  dropUnreadInput(): void {
    this.#unsent = [];
    libc.tcflush(this.#slave, SYSTEM.TCIFLUSH);
  }

  /** A descriptor that is closed may become another's, so it is forgotten. */
  async close(): Promise<void> {
    // This ends a wait for output at once, unless some process still has the terminal.
    libc.close(this.#slave);
    const master = this.#master;
    [this.#master, this.#slave, this.#unsent] = [-1, -1, []];
    await this.#waiting;
    libc.close(master);
  }

  #send(parts: string[], send: (part: string, at: number) => void): void {
    parts.forEach((part, at) => this.#unsent.push(() => send(part, at)));
    this.#sendMore();
  }

  #sendMore(): void {
    if (this.#unsent[0] && !this.#deliverInput()) this.#unsent.shift()?.();
  }

  #write(text: string): void {
    const bytes = Buffer.from(text);
    libc.write(this.#master, bytes, BigInt(bytes.length));
  }

  /** Makes Linux pass on the input that is still on its way, and tells whether some can be read. */
  #deliverInput(): boolean {
    return libc.poll(new Int32Array([this.#slave, POLLIN]), 1n, 0) > 0;
  }

  #getMode(): Uint32Array {
    const termios = new Uint32Array(32);
    libc.tcgetattr(this.#slave, termios);
    return termios;
  }

  #setMode(termios: Uint32Array): void {
    libc.tcsetattr(this.#slave, TCSANOW, termios);
  }
}
