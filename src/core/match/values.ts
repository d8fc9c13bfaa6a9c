/** The way in to `value/`, which only a run that compares values loads. */
import type { MatchOptions, Tolerance } from "./tolerance.ts";

let loaded: typeof import("./value/output.ts") | undefined;

export function comparesValues(
  { match, tolerance }: MatchOptions & { tolerance: Tolerance },
): boolean {
  return match === "value" ||
    (match === "normal" && tolerance.comparesValues === true);
}

/** Must have been awaited before a command that compares values is judged. */
export async function loadValues(): Promise<void> {
  loaded ??= await import("./value/output.ts");
}

export function values(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  throw new Error("values are compared before loadValues() has ended");
}
