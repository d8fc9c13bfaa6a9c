import type { Fence } from "../formats/markdown.ts";
import type { Source } from "../model/source.ts";
import type { CommandStep } from "../read/steps.ts";
import type { Proposal } from "./proposal.ts";

/** What the containers of a block put before each of its lines. */
function prefixOf(
  { line, promptLineLength }: CommandStep,
  { lines }: Source,
): string {
  const raw = lines[line - 1];
  // An indented block may begin on the line of a list's marker.
  const prefix = raw.slice(0, raw.length - promptLineLength).replace(
    /[^\s>]/g,
    " ",
  );
  return prefix.endsWith(">") ? `${prefix} ` : prefix;
}

/** Makes each fence, from the innermost out, longer than any that could close it from inside. */
function lengthenFences(
  fences: readonly Fence[],
  added: readonly string[],
  lines: (string | undefined)[],
): void {
  const inside = added.flatMap((line) =>
    /^\s*(`{3,}|~{3,}|:{3,})/.exec(line)?.[1] ?? []
  );
  for (const { marker, open, close } of fences) {
    const run = new RegExp(`${marker[0]}{3,}`);
    const length = inside.reduce(
      (longest, each) =>
        each[0] === marker[0] ? Math.max(longest, each.length + 1) : longest,
      0,
    );
    if (length <= marker.length) continue;
    inside.push(marker[0].repeat(length));
    for (const at of close === undefined ? [open] : [open, close]) {
      lines[at] = lines[at]?.replace(
        run,
        (found) => found.padEnd(length, marker[0]),
      );
    }
  }
}

/** The document's text with these changes; every other byte stays as it was. */
export function applyProposals(
  source: Source,
  proposals: readonly Proposal[],
): string {
  const lines: (string | undefined)[] = [...source.lines];
  const addedAfter = new Map<number, string>();
  const endingAt = (at: number) =>
    source.endings[at] || source.endings[0] || "\n";
  for (const { step, changes } of proposals) {
    const prefix = prefixOf(step, source);
    const ending = endingAt(step.line - 1);
    const added: string[] = [];
    let anchor = Math.min(
      step.lastInputAt,
      (step.expectedAt[0] ?? Infinity) - 1,
    );
    for (const { kind, text, index } of changes) {
      if (index !== undefined) anchor = step.expectedAt[index];
      if (kind === "removed") lines[anchor] = undefined;
      if (kind !== "added") continue;
      added.push(text);
      addedAfter.set(
        anchor,
        (addedAfter.get(anchor) ?? "") + (prefix + text).trimEnd() + ending,
      );
    }
    lengthenFences(step.transcript.fences, added, lines);
  }
  const text = lines.map((line, at) =>
    (line === undefined ? "" : line + endingAt(at)) + (addedAfter.get(at) ?? "")
  ).join("");
  return source.mark +
    (source.endings.at(-1) === "" ? text.replace(/(\r\n|\n|\r)$/, "") : text);
}
