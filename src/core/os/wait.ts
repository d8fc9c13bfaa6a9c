/** Bound once, because Deno 1.41 walks the stack at each look at the global `performance`. */
export const now: () => number = performance.now.bind(performance);

export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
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
