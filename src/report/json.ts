import { type FileResult, toReport } from "./results.ts";

/** Legal in JSON, but a terminal or the GitHub Actions runner would act on them. */
const ACTIVE = /[\x7f-\x9f\u2028\u2029]|(?<=##)\[/g;

export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    ACTIVE,
    (character) =>
      `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function jsonReport(
  files: readonly FileResult[],
  status: number,
): string {
  return toJson(toReport(files, status));
}
