import { basename } from "node:path";

const WITH_VALUE =
  /^(cmd|escape|heap|init|maxsize|mmap|newline|nonce|nullvalue|screenwidth|separator|vfs)$/;
const WITH_TWO_VALUES = /^(lookaside|pagecache)$/;

/** `$ sqlite3 -box shop.db`; a second operand is SQL, after which it ends. */
export const sqliteHandOver = {
  opens([program, ...words]: readonly string[]): boolean {
    let operands = 0;
    for (let at = 0; at < words.length; at++) {
      const option = /^--?(\w.*)/.exec(words[at])?.[1];
      if (option === undefined) operands++;
      else if (/^(A.*|batch|help|version)$/.test(option)) return false;
      else if (WITH_VALUE.test(option)) at++;
      else if (WITH_TWO_VALUES.test(option)) at += 2;
    }
    return basename(program) === "sqlite3" && operands <= 1;
  },
  refusal: (words: readonly string[]) =>
    words.some((word) => /^--?safe$/.test(word))
      ? "sqlite3 -safe forbids .read and .shell, through which rehearse drives it"
      : undefined,
};
