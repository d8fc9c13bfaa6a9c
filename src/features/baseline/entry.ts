/** What the baseline says about one failure, and how it finds its command again. Pure. */

export const FAILURE_KINDS = [
  "output",
  "error",
  "crash",
  "missing-program",
  "timeout",
  "incomplete",
  "lost-folder",
  "interpreter-ended",
  "blocked",
] as const;

export type FailureKind = typeof FAILURE_KINDS[number];

/** Tells a command from the others in its file. It has no line, so that edits around it change nothing. */
export interface Identity {
  readonly command: string;
  /** What the page shows under it. */
  readonly shown?: string;
  /** If other commands have the same text and output: which of them it is, from 1. */
  readonly occurrence?: number;
  /** How many of those there are. If that changes, `after` tells them apart instead. */
  readonly of?: number;
  /** The nearest other command above it. */
  readonly after?: string;
}

export interface Entry extends Identity {
  /** An entry from version 1 has none. It excuses any failure, and counts its occurrence by the command alone. */
  readonly kind?: FailureKind;
  /** For a command that is `blocked`: the one whose failure keeps it from running. */
  readonly by?: string;
  /** It fails only now and then, so a pass does not drop it. */
  readonly flaky?: boolean;
}

type Shown = Pick<Identity, "command" | "shown">;

function keyOf({ command, shown = "" }: Shown): string {
  return `${command}\0${shown}`;
}

/** The commands of one file, each known by its place in their order. */
export class Identities {
  readonly #after: string[] = [];
  readonly #byCommand: Map<string, number[]>;
  readonly #equals: Map<string, number[]>;

  constructor(readonly commands: readonly Shown[]) {
    this.#byCommand = Map.groupBy(
      commands.keys(),
      (at) => commands[at].command,
    );
    this.#equals = Map.groupBy(commands.keys(), (at) => keyOf(commands[at]));
    commands.forEach(({ command }, at) => {
      const above = commands[at - 1]?.command ?? "";
      this.#after.push(above === command ? this.#after[at - 1] ?? "" : above);
    });
  }

  of(at: number): Identity {
    const { command, shown } = this.commands[at];
    const equals = this.#equals.get(keyOf(this.commands[at])) ?? [];
    return {
      command,
      ...shown && { shown },
      ...equals.length > 1 && {
        occurrence: equals.indexOf(at) + 1,
        of: equals.length,
        after: this.#after[at],
      },
    };
  }

  /** The commands that an entry may mean. There are several only if equal ones have been added. */
  find(entry: Entry): readonly number[] {
    const { command, kind, occurrence = 1, of, after } = entry;
    const namesakes = this.#byCommand.get(command) ?? [];
    if (kind === undefined) return namesakes.slice(occurrence - 1, occurrence);
    if (kind === "blocked") return namesakes;
    const equals = this.#equals.get(keyOf(entry)) ?? [];
    if (of === undefined) return equals;
    return of === equals.length
      ? [equals[occurrence - 1]]
      : equals.filter((at) => this.#after[at] === after);
  }
}

/** Whether a listed entry stands for the same failure as the one that has happened. */
export function excuses(listed: Entry, failure: Entry): boolean {
  if (listed.kind === undefined) return failure.kind !== "blocked";
  const isMild = ({ kind }: Entry) => kind === "output" || kind === "error";
  return (listed.kind === failure.kind && listed.by === failure.by) ||
    (listed.flaky === true && isMild(listed) && isMild(failure));
}
