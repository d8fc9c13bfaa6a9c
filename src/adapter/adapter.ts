import type { Notation, Prompt } from "./notation.ts";
import type { Tolerance } from "../match/tolerance.ts";
import type { Driver, Environment, Service } from "../session/driver.ts";

/** A rewrite of actual output, made before it is compared. */
export interface Replacement {
  /** A regular expression; `^` and `$` match at each line. */
  readonly pattern: string;
  /** The new text; `$1` stands for the first group. */
  readonly with: string;
}

/** Describes an interpreter: how to start it, talk to it and find its transcripts. */
export interface Adapter {
  /** What reports call it. Under `adapters`, the key is the name. */
  readonly name?: string;
  /** The adapter that supplies the fields left out here. */
  readonly extends?: string;
  /** The program and its arguments. */
  readonly command?: readonly string[];
  /** Variables for this interpreter alone. */
  readonly env?: Readonly<Record<string, string>>;
  /** Text sent once at the start; its output is dropped. */
  readonly init?: string;
  /** A regular expression for the prompt, anchored at the line's start. */
  readonly prompt?: string;
  /** The same for the prompt of a command's later lines. */
  readonly continuation?: string;
  /** A regular expression, or a test, that a whole command satisfies. */
  readonly complete?: string | ((command: string) => boolean);
  /** Fence tags; when given, the prompt counts only there. */
  readonly languages?: readonly string[];
  /** A template around each command. Default: `{command}`. */
  readonly send?: string;
  /** A template that prints `{marker}`, a space and `{status}` on one line. */
  readonly sentinel?: string;
  /** The exit-code query put in place of `{status}`. Default: `0`. */
  readonly status?: string;
  /** Rewrites of this interpreter's output. */
  readonly replace?: readonly Replacement[];
  /** Seconds allowed for the first answer. Default: 5, or 30 for a built-in. */
  readonly "startup-timeout"?: number;
}

/** A part of a command that asks for another folder. */
export interface FolderChange {
  /** Undefined unless the command spells it out. */
  readonly target?: string;
  /** Whether the command may pass over it, or provides for its failure. */
  readonly isOptional?: boolean;
  /** Whether a status of 0 for the command would not show that it succeeded. */
  readonly isOvertaken?: boolean;
  readonly isInLoop?: boolean;
}

/** What an adapter knows about the effects of commands on its interpreter. */
export interface Conduct {
  folderChanges(command: string): FolderChange[];
  hasFolderError(output: string): boolean;
  /** The command that moves the interpreter to a folder. */
  goTo(folder: string): string;
  /** The tolerance from this command on, if the command changes it. */
  toleranceAfter?(command: string): Tolerance | undefined;
  readonly shell?: {
    /** A command that writes a POSIX script's output to a file, and leaves the shell as it was. */
    aside(script: string, file: string): string;
    /** Whether the command opens a shell, which a later `exit` closes. */
    opensNested(command: string): boolean;
    /** If the command is such an `exit`: what to run instead, which goes back to `folder`. */
    leavingNested(command: string, folder: string): string | undefined;
    /** A command after which each unhandled failure runs the script, if the shell can do that. */
    onFailure(script: string): string | undefined;
  };
}

/** An {@linkcode Adapter} with nothing left to inherit, and the behaviour that config cannot spell. */
export interface ResolvedAdapter extends Adapter {
  readonly name: string;
  readonly command: readonly string[];
  readonly sentinel: string;
  /** How to get the program, for when it is missing. */
  readonly install?: string;
  /** Whether it runs shell prompts, and so has `[N]` and prepares folders in its setups. */
  readonly isShell?: boolean;
  readonly prompts: readonly Prompt[];
  /** The fence tags of scripts for it, which a `setup` with no adapter name may take. */
  readonly scriptLanguages?: RegExp;
  readonly notation: Notation;
  readonly tolerance: Tolerance;
  readonly conduct?: Conduct;
  readonly driver: Driver;
  /** A server that all of a document's sessions of this adapter share. */
  readonly service?: Service;
  /** For when the service did not start: keeps a page's commands from the user's own server. */
  withoutService?(env: Environment): Environment;
  /** A command that stands in for a restart under `isolate: block`. */
  readonly blockReset?: string;
  /** Whether it works in rehearse's own folder unless `workdir` names a private one. */
  readonly startsInLaunchFolder?: boolean;
  /** Under `compat: mdoctest`, the tags of its blocks: always, and if they open with its prompt. */
  readonly mdoctestTags?: {
    readonly always: RegExp;
    readonly prompted: RegExp;
  };
  /** What differs under `compat: mdoctest`. */
  readonly mdoctest?: Partial<ResolvedAdapter>;
}
