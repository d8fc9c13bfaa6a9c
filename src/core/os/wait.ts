/** Bound once, because Deno 1.41 walks the stack at each look at the global `performance`. */
export const now: () => number = performance.now.bind(performance);

export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

/** Blocks the event loop. During a `delay`, each write of a child would wake it, at a cost to both. */
export function sleepUndisturbed(ms: number): void {
  Atomics.wait(NEVER_SET, 0, 0, ms);
}

/** Waits for `event`, but no longer than `ms`; tells whether it came. */
export function within(ms: number, event: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(false), ms);
    event.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
