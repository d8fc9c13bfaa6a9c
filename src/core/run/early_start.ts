import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { Block, CodeBlock } from "../model/blocks.ts";
import { THIS_MACHINE } from "../os/host.ts";
import { blockContextOf, type ReadContext } from "../read/context.ts";
import { findOpening } from "../read/prompts.ts";
import { type Interpreter, startInterpreter } from "../session/interpreter.ts";
import { Workspace } from "./workspace.ts";

/** Whether the config and the front matter alone decide how and where a page's interpreters start. */
function isSettled(
  blocks: readonly Block[],
  { settings, rules = [] }: ReadContext,
): boolean {
  const { workdir, isolate, home, sandbox, terminal, postgres, adapters } =
    settings;
  return workdir !== "copy" && isolate === "document" && home === "real" &&
    !sandbox && !terminal && !postgres && rules.length === 0 &&
    Object.keys(adapters).length === 0 &&
    blocks.every((block) =>
      block.kind === "code" ? !block.implied : block.kind !== "comment"
    );
}

/** The interpreter of a page's first block, which starts while the page is read. It is sent nothing until it is taken. */
export class EarlyStart {
  #interpreter: Promise<Interpreter> | undefined;

  private constructor(
    readonly context: ReadContext,
    readonly adapter: ResolvedAdapter,
    readonly workdir: "temp" | "here",
    readonly workspace = new Workspace(context, workdir),
  ) {}

  /** Returns once the process exists. */
  static async of(
    blocks: readonly Block[],
    context: ReadContext,
    signal: AbortSignal,
  ): Promise<EarlyStart | undefined> {
    const first = blocks.find((block): block is CodeBlock =>
      block.kind === "code"
    );
    const adapter = first && isSettled(blocks, context) &&
      findOpening(first, blockContextOf(first.line, {}, context))?.adapter;
    if (!adapter || adapter.service || adapter.folder) return undefined;
    const workdir = context.settings.workdir === "temp" ? "temp" : "here";
    const early = new EarlyStart(context, adapter, workdir);
    const { workspace } = early;
    await new Promise<void>((onLaunch) => {
      const start = async () =>
        await startInterpreter(adapter, {
          cwd: workspace.folder(),
          env: workspace.env,
          host: THIS_MACHINE,
          signal,
          onLaunch,
        });
      early.#interpreter = start();
      // Whoever takes it hears why.
      early.#interpreter.catch(() => onLaunch());
    });
    return early;
  }

  take(adapter: ResolvedAdapter): Promise<Interpreter> | undefined {
    const interpreter = adapter === this.adapter
      ? this.#interpreter
      : undefined;
    if (interpreter) this.#interpreter = undefined;
    return interpreter;
  }

  /** Ends the interpreter, unless it has been taken. */
  async close(): Promise<void> {
    await this.take(this.adapter)?.then((each) => each.close(), () => {});
  }
}
