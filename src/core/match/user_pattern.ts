import { causeOf, RehearseError } from "../model/errors.ts";

/** A user's regular expression that does not finish. */
export class SlowPatternError extends Error {
  constructor(source: string) {
    super(`the pattern ${source} takes too long`);
  }
}

/** The worker signals its start and its finish in separate cells, so that a late start signal cannot end the wait for the finish. */
const enum Trial {
  Started,
  Finished,
}

const TRIAL = `onmessage = ({ data: { pattern, text, state } }) => {
  const tell = (cell) => (Atomics.store(state, cell, 1), Atomics.notify(state, cell));
  tell(${Trial.Started});
  text.replace(pattern, "");
  tell(${Trial.Finished});
}`;
const LIMIT_MS = 2000;
const MOST_SAFE_STEPS = 1e9;

let worker: Worker | undefined;
const slowSources = new Set<string>();

function mayRunLong({ source }: RegExp, text: string): boolean {
  const repeats = source.match(/[*+{]/g)?.length ?? 0;
  return /\)[*+{]/.test(source) ||
    (repeats > 0 && text.length ** (repeats + 1) > MOST_SAFE_STEPS);
}

/** Throws unless a search of the text ends soon. Only another thread's search can be given up. */
export function assertQuick(pattern: RegExp, text: string): void {
  if (!mayRunLong(pattern, text)) return;
  if (!slowSources.has(pattern.source)) {
    worker ??= new Worker(`data:text/javascript,${encodeURIComponent(TRIAL)}`, {
      type: "module",
    });
    const state = new Int32Array(new SharedArrayBuffer(8));
    worker.postMessage({ pattern, text, state });
    Atomics.wait(state, Trial.Started, 0, 10 * LIMIT_MS);
    Atomics.wait(state, Trial.Finished, 0, LIMIT_MS + text.length / 5000);
    const hasFinished = Atomics.load(state, Trial.Finished) === 1;
    // An idle worker would keep a library user's program alive.
    if (hasFinished) return dismissSoon();
    dismiss();
    slowSources.add(pattern.source);
  }
  throw new SlowPatternError(pattern.source);
}

let dismissal: ReturnType<typeof setTimeout> | undefined;

function dismiss(): void {
  worker?.terminate();
  worker = undefined;
}

function dismissSoon(): void {
  clearTimeout(dismissal);
  dismissal = setTimeout(dismiss, 200);
}

/** Searches with a pattern from the config; if that would not end, throws an error that names `place`. */
export function search(
  pattern: RegExp,
  text: string | undefined,
  place: string,
): string[] | null {
  if (text === undefined) return null;
  try {
    assertQuick(pattern, text);
  } catch (error) {
    throw new RehearseError(`${place}: ${causeOf(error)}: simplify it`);
  }
  return pattern.exec(text);
}
