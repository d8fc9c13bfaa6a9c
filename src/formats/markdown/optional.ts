/** The parts of Markdown that few pages need, and that take milliseconds to load. */

export const MAY_HOLD_MARKS = /skip:|doctest-|#\s*x?doc(test)?:|>>>\s*#/i;
const MAY_HOLD_SPHINX = /\{(eval-rst|doctest|test\w+)\}/i;

export const loaded: {
  decodeHTML?: (html: string) => string;
  pythonDocs?: typeof import("./python_docs.ts");
} = {};

/** Must have been awaited before a page is scanned. With no text, it loads every part. */
export async function loadPartsFor(text?: string): Promise<void> {
  const mayNeed = (sign: RegExp) => text === undefined || sign.test(text);
  if (mayNeed(/<pre/i)) {
    loaded.decodeHTML ??= (await import("entities-decode")).decodeHTML;
  }
  if (mayNeed(MAY_HOLD_SPHINX) || mayNeed(MAY_HOLD_MARKS)) {
    loaded.pythonDocs ??= await import("./python_docs.ts");
  }
}
