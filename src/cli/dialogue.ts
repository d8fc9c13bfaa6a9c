import type { ProjectRunOptions } from "../app/run_project.ts";
import type { Paint } from "../report/text.ts";

export interface DialogueOptions {
  readonly stream: typeof Deno.stdout;
  readonly paint: Paint;
  /** Aborts at a signal, such as Ctrl-C's. */
  readonly signal: AbortSignal;
  /** Runs nothing more but the teardowns. */
  stop(): void;
  hideProgress(): void;
}

/** A consumer of results that talks with the user. */
export interface UserDialogue {
  readonly options: ProjectRunOptions;
  close?(): Promise<void>;
}
