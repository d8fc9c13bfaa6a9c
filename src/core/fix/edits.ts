import type { Change } from "../match/line_change.ts";
import { type Splice, spliced } from "../model/source.ts";
import type { Document } from "../read/read.ts";
import type { Slot } from "../read/steps.ts";
import type { Fix } from "./fix.ts";

/** Rewrites result comments where they stand; the code before one stays. */
function commentSplices(
  { places }: Slot,
  leads: NonNullable<Slot["leads"]>,
  changes: readonly Change[],
): Splice[] {
  const texts = places.map((): string[] => []);
  const changed = new Set<number>();
  let at = 0;
  for (const { kind, text, index } of changes) {
    at = index ?? at;
    if (kind !== "removed") texts[at].push(text);
    if (kind !== "same") changed.add(at);
  }
  // An empty comment keeps the statement under check.
  if (texts.every(({ length }) => length === 0)) texts[0].push("");
  // One that is filled does not stay as well.
  const last = texts[texts.length - 1];
  if (last.length > 1 && last.at(-1) === "") last.pop();
  return [...changed].map((at) => {
    const { code, mark, closing = "" } = leads[at];
    const margin = code.replace(/\S/g, " ");
    // The later lines of a value may go without an arrow.
    const later = mark && (leads[at + 1]?.mark || mark);
    const lines = texts[at].map((text, n) =>
      `${n > 0 ? margin + later : code + mark}${
        mark && text[0] !== "\t" ? " " : ""
      }${text}`.trimEnd()
    );
    if (closing) lines.push((lines.pop() ?? code) + closing);
    const bare = lines.length === 0 && code.trim() !== "";
    return {
      from: places[at],
      to: places[at] + 1,
      lines: bare ? [code.trimEnd()] : lines,
    };
  });
}

/** Where the output lives, below any lines that the run showed to be input. */
export function slotOf({ step: { slot }, seen: { typedLines } }: Fix): Slot {
  if (!typedLines) return slot;
  const inputEnd = slot.places[typedLines - 1] + 1;
  return { ...slot, places: slot.places.slice(typedLines), inputEnd };
}

/** A fix as changes to the lines of its block. */
export function splicesOf(fix: Fix): Splice[] {
  const [slot, { changes }] = [slotOf(fix), fix];
  if (slot.leads) return commentSplices(slot, slot.leads, changes);
  const splices: { from: number; to: number; lines: string[] }[] = [];
  let next = Math.min(slot.inputEnd, slot.places[0] ?? Infinity);
  for (const { kind, text, index } of changes) {
    const from = index === undefined ? next : slot.places[index];
    if (index !== undefined) next = from + 1;
    if (kind === "same") continue;
    if (splices.at(-1)?.to !== from) {
      splices.push({ from, to: from, lines: [] });
    }
    const last = splices[splices.length - 1];
    if (kind === "added") last.lines.push(text);
    else last.to++;
  }
  return splices;
}

/** The document's text with these changes. */
export function applyFixes(
  { format, source }: Document,
  fixes: readonly Fix[],
): string {
  const byBlock = Map.groupBy(
    fixes.toSorted((a, b) => a.step.line - b.step.line),
    ({ step }) => step.slot.block,
  );
  const splices = [...byBlock].flatMap(([block, own]) => {
    const written = format.write(block, own.flatMap(splicesOf), source);
    return "refusal" in written ? [] : written;
  });
  // Two blocks may lengthen one outer fence, and the later splice wins.
  const length = ({ from, to, lines }: Splice) =>
    to > from ? lines[0]?.length ?? 0 : 0;
  return spliced(source, splices.sort((a, b) => length(a) - length(b)));
}
