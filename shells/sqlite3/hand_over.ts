import { basename } from "node:path";

const VALUE_COUNTS: Readonly<Record<string, number>> = {
  lookaside: 2,
  pagecache: 2,
  ...Object.fromEntries(
    "cmd escape heap init maxsize mmap newline nonce nullvalue screenwidth separator vfs"
      .split(" ").map((name) => [name, 1]),
  ),
};

/** `$ sqlite3 -box shop.db`; a second operand is SQL, after which it ends. */
export const sqliteHandOver = {
  opens([program, ...words]: readonly string[]): boolean {
    let operands = 0;
    for (let at = 0; at < words.length; at++) {
      const option = /^--?(\w.*)/.exec(words[at])?.[1];
      if (option === undefined) operands++;
      else if (/^(A.*|batch|help|version)$/.test(option)) return false;
      else at += VALUE_COUNTS[option] ?? 0;
    }
    return basename(program) === "sqlite3" && operands <= 1;
  },
  refusal: (words: readonly string[]) =>
    words.some((word) => /^--?safe$/.test(word))
      ? "sqlite3 -safe forbids .read and .shell, through which rehearse drives it"
      : undefined,
};
