/** Drives `rehearse --watch` for the benchmark and the soak. It reads /proc, and so needs Linux. */
import { dirname, join } from "node:path";
import { BINARY, fail } from "./shell.ts";

const END_OF_ROUND = "Waiting for a save";

export class Watching {
  readonly folder = Deno.makeTempDirSync({ prefix: "rehearse-watch-" });
  readonly #child: Deno.ChildProcess;
  readonly #output: ReadableStreamDefaultReader<string>;
  #unread = "";

  constructor(
    files: Readonly<Record<string, string>>,
    args: readonly string[],
  ) {
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      Deno.writeTextFileSync(join(this.folder, name), text);
    }
    const cwd = this.folder;
    new Deno.Command("git", { args: ["init", "-q"], cwd }).outputSync();
    this.#child = new Deno.Command(BINARY, {
      args: ["--watch", ...args],
      cwd,
      stdout: "piped",
    }).spawn();
    this.#output = this.#child.stdout.pipeThrough(new TextDecoderStream())
      .getReader();
  }

  /** Saves as most editors do, by renaming a draft. */
  save(name: string, text: string): void {
    const path = join(this.folder, name);
    Deno.writeTextFileSync(`${path}.draft`, text);
    Deno.renameSync(`${path}.draft`, path);
  }

  /** Waits for the next verdict, which must hold this text. */
  async verdict(wanted: string): Promise<void> {
    while (!this.#unread.includes(END_OF_ROUND)) {
      this.#unread += (await this.#output.read()).value ??
        fail(`--watch ended:\n${this.#unread}`);
    }
    const [report, ...rest] = this.#unread.split(END_OF_ROUND);
    this.#unread = rest.join(END_OF_ROUND);
    if (!report.includes(wanted)) {
      fail(`--watch did not say "${wanted}":\n${report}`);
    }
  }

  #entries(folder: string): string[] {
    return [...Deno.readDirSync(`/proc/${this.#child.pid}/${folder}`)].map((
      { name },
    ) => name);
  }

  #ofThreads(file: string): string[] {
    return this.#entries("task").flatMap((id) => {
      try {
        return Deno.readTextFileSync(
          `/proc/${this.#child.pid}/task/${id}/${file}`,
        );
      } catch {
        return []; // The thread has ended.
      }
    });
  }

  get usage(): {
    cpuMs: number;
    megabytes: number;
    descriptors: number;
    children: number;
  } {
    const read = (file: string) =>
      Deno.readTextFileSync(`/proc/${this.#child.pid}/${file}`);
    // In ticks of 10 ms: its own time, and that of the programs that it has run.
    const ticks = read("stat").split(") ")[1].split(" ").slice(11, 15);
    return {
      cpuMs: ticks.reduce((sum, each) => sum + Number(each) * 10, 0),
      megabytes: Number(/VmRSS:\s*(\d+)/.exec(read("status"))?.[1]) * 1024 /
        1e6,
      descriptors: this.#entries("fd").length,
      children: this.#ofThreads("children").join(" ").match(/\d+/g)?.length ??
        0,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill("SIGINT");
    await this.#child.status;
    await this.#output.cancel();
    Deno.removeSync(this.folder, { recursive: true });
  }
}
