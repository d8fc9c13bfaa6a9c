import type { CrashReport } from "../../src/core/adapter/adapter.ts";

const HEADER = /^Traceback \(most recent call last\):/;

export const pythonCrash: CrashReport = {
  opening: HEADER,
  // An exception may have any name. It is the first flush line after the frames.
  nameIn(lines) {
    const top = lines.findLastIndex((line) => HEADER.test(line));
    if (top === -1) return undefined;
    return lines.find((line, at) => at > top && /^\S/.test(line))?.split(
      ":",
    )[0];
  },
};
