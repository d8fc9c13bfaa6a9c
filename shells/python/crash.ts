/** Any command may run a Python program, so this is known before the adapter loads. */

export function opensTraceback(line: string): boolean {
  return line.startsWith("Traceback (most recent call last):");
}

/** The exception of the last traceback. It may have any name, and is the first flush line after the frames. */
export function exceptionLineIn(lines: readonly string[]): string | undefined {
  const top = lines.findLastIndex(opensTraceback);
  return lines.find((line, at) => top !== -1 && at > top && /^\S/.test(line));
}
