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

/** One program or builtin that a shell command names. */
export interface ProgramCall {
  /** The program and its arguments. Those with nothing to expand have lost their quotes. */
  readonly words: readonly string[];
  /** Its place in a pipeline, from 0. */
  readonly stage?: number;
  /** Whether `||` provides for its failure. */
  readonly hasFallback?: boolean;
}

/** What a command does besides printing, as far as its parse tells. */
export interface Effects {
  readonly folderChanges: readonly FolderChange[];
  /** Given only for a shell's command, as is all that follows. */
  readonly calls?: readonly ProgramCall[];
  /** Whether the reader is to fill in a part such as `<name>`. */
  readonly hasPlaceholder?: boolean;
  /** The files that it sends output to, as it spells them. */
  readonly redirectsTo?: readonly string[];
  /** Names that it calls, behind which may be code that the page does not show, and a `cd` in it. */
  readonly opaqueCalls?: readonly string[];
  /** Whether it expands the status of the command before it, or that of each of its stages. */
  readonly readsStatus?: "status" | "stages";
  /** The program's name, if the command does nothing but start it with `&`. */
  readonly job?: string;
  /** A `remote` shell is on another machine, or has another user or root folder. */
  readonly opensShell?: "local" | "remote";
  readonly closesShell?: boolean;
}

/** For a command whose language we cannot read. */
export const UNKNOWN_EFFECTS: Effects = { folderChanges: [] };

/** Makes the `effectsReader` of a language in which we know only the statement that changes folder. */
export function folderChangeReader(statement: RegExp) {
  return () => (command: string): Effects =>
    statement.test(command) ? { folderChanges: [{}] } : UNKNOWN_EFFECTS;
}
