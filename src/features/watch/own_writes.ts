import { basename, extname } from "node:path";
import { mayWrite } from "../../../shells/posix/effects.ts";
import { FORMATS } from "../../formats/index.ts";
import { statOf } from "../../core/os/text_file.ts";
import type { Step } from "../../core/read/steps.ts";
import type { PlannedGroup } from "../../app/result_stream.ts";
import { isSourceCode } from "../../guess/source_code.ts";
import type { FileChange } from "./watched_files.ts";

/** How many runs in a row a change may restart, before it is taken for the pages' own. */
const MOST_RESTARTS = { data: 4, handwritten: 8 };
/** A program that copies the report into a file, such as tee, writes a little after the run. */
export const LATE_WRITE_MS = 200;

/** Whether it is a document or a program, which people save and commands seldom write. */
function isHandwritten(path: string): boolean {
  return Object.values(FORMATS).some(({ ending }) => ending.test(path)) ||
    (isSourceCode(path) && ![".json", ".xml"].includes(extname(path)));
}

function nameIn(word: string): string {
  return basename(word.replace(/^-[\w-]+=|["']/g, ""));
}

/** The names that a step may write to. In `python app.py`, the second word is only read. */
function operandsOf({ effects, text }: Step): string[] {
  return (effects?.calls?.flatMap(({ words }) =>
    words.slice(["touch", "tee"].includes(words[0]) ? 1 : 2)
  ) ?? text.split(/["']/)).map(nameIn);
}

/** The time from a run's start until the last step of some kind has ended. */
class Period {
  /** The pages that are at such a step. */
  readonly #pages = new Set<string>();
  #end = -1;

  mark(page: string, isInside: boolean): void {
    if (this.#pages.delete(page)) this.#end = Date.now();
    if (isInside) this.#pages.add(page);
  }

  includes(time: number): boolean {
    return this.#pages.size > 0 || time <= this.#end;
  }
}

/** What the steps of one run have been seen to do. */
class RunLog {
  readonly inPlace = new Set<string>();
  /** The pages that run in place for the first time, each with the text of its commands. */
  readonly unknown = new Map<string, string>();
  /** Steps in place that are not sure only to read, and the jobs that they leave running. */
  readonly writing = new Period();
  /** The steps that send output to a file, by its name. */
  readonly targets = new Map<string, Period>();
  /** The names that steps may have written to. */
  readonly operands = new Set<string>();
  readonly presumed = new Set<string>();
}

/**
 * Tells a user's save from a page's own write, which the system does not. A page shows what it writes when
 * its commands first run; any other file that was there and changes during a run has been saved.
 */
export class OwnWrites {
  readonly #own = new Set<string>();
  /** Files that are the pages' own if they change in one more run. */
  readonly #suspects = new Set<string>();
  /** For each page, the commands with which it has shown what it writes. */
  readonly #known = new Map<string, string>();
  #log = new RunLog();
  #endedAt = 0;
  /** How many runs have followed one another, with no save between them. */
  streak = 0;

  onRun({ documents, plans }: PlannedGroup): void {
    for (const document of plans[0].workdir === "here" ? documents : []) {
      const commands = document.steps.map(({ text }) => text).join("\0");
      this.#log.inPlace.add(document.path);
      if (this.#known.get(document.path) !== commands) {
        this.#log.unknown.set(document.path, commands);
      }
    }
  }

  /** With no step, the page has ended. */
  onStep(path: string, step?: Step): void {
    const log = this.#log;
    const effects = step?.effects;
    const isInPlace = step !== undefined && log.inPlace.has(path);
    const writes = isInPlace && mayWrite(effects);
    log.writing.mark(path, writes);
    const isJob = effects?.job ||
      (step?.kind === "command" && step.staysRunning);
    if (writes && isJob) log.writing.mark(`${path}&`, true);
    if (writes) operandsOf(step).forEach((name) => log.operands.add(name));
    log.targets.forEach((period) => period.mark(path, false));
    const targets = step?.kind === "file" ? [step.path] : effects?.redirectsTo;
    for (const target of targets ?? []) {
      // Only these can lead out of a scratch folder.
      if (!isInPlace && !/^"?[$/]/.test(target)) continue;
      const period = log.targets.get(nameIn(target)) ?? new Period();
      period.mark(path, true);
      log.targets.set(nameIn(target), period);
    }
  }

  /** Returns the files that were taken for the pages' own, and may have been saved. */
  onEnd(isComplete: boolean): string[] {
    const { unknown, presumed } = this.#log;
    presumed.forEach((path) => this.#suspects.add(path));
    if (isComplete && unknown.size > 0 && presumed.size === 0) {
      unknown.forEach((commands, path) => this.#known.set(path, commands));
      this.#suspects.clear();
    }
    this.#log = new RunLog();
    this.#endedAt = Date.now();
    return [...presumed];
  }

  /**
   * What a change during a run is. `isInput` says that the file is a page or the config. A `late` save
   * is the last that may restart a run. That run is not stopped first, so it shows all else that it writes.
   */
  duringRun(
    { path, isNew }: FileChange,
    isInput: boolean,
  ): "own" | "saved" | "late" {
    const log = this.#log;
    const name = basename(path);
    const info = statOf(path);
    const time = info?.mtime?.getTime() ?? 0;
    const mayBeWritten = log.writing.includes(time);
    if (log.presumed.has(path)) return "own";
    // A tutorial may well write a README.md of its own.
    if (isInput && log.targets.get(name)?.includes(time)) return "own";
    const isOwn = log.targets.has(name) || this.#own.has(path) ||
      this.#suspects.has(path) || (isNew && mayBeWritten);
    if (isOwn && !isInput) {
      this.#own.add(path);
      return "own";
    }
    const isOperand = log.operands.has(name);
    const isByHand = isInput
      ? !isOperand || this.streak === 0
      : info && isHandwritten(path) && !isOperand;
    const most = MOST_RESTARTS[isByHand ? "handwritten" : "data"];
    if (
      (mayBeWritten && log.unknown.size > 0 && !isByHand) || this.streak >= most
    ) {
      log.presumed.add(path);
      return "own";
    }
    return this.streak === most - 1 ? "late" : "saved";
  }

  /** Whether a change between runs is a save. */
  isSave({ path }: FileChange): boolean {
    const isLate = Date.now() < this.#endedAt + LATE_WRITE_MS;
    const sets = [this.#own, this.#suspects].filter((set) => set.has(path));
    if (isLate) return sets.length === 0;
    // The next run shows whether a page writes it too.
    for (const set of sets) {
      set.delete(path);
      this.#known.clear();
    }
    this.streak = 0;
    return true;
  }
}
