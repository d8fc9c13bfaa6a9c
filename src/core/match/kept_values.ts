import { alignInOrder } from "./align.ts";
import type { Change } from "./line_change.ts";
import { foldersOf, meet, partsOf, type Value } from "./kinds.ts";
import type { Sides } from "./tolerance.ts";
import type { MatchContext } from "./varying.ts";
import { literal } from "./wildcards.ts";

/** What a folder is called on a page that has not yet named it. */
const STAND_INS = { work: "/home/user/project", home: "/home/user" };

function tokensOf(
  text: string,
  { kinds }: MatchContext,
  side: "shown" | "real",
) {
  return partsOf(text, kinds, side).flatMap((part): (string | Value)[] =>
    typeof part === "string" ? part.match(/\w+|\s+|./gs) ?? [] : [part]
  );
}

function keyOf(token: string | Value): string {
  return typeof token === "string" ? token : `\0${token.kind.name}`;
}

/** A real path as the page would write it. `old` is the path that stood in its place. */
function pathFor(
  { text }: Value,
  old: string | undefined,
  { bindings, folders }: MatchContext,
): string {
  const folder = foldersOf(folders).find((each) => text.startsWith(each)) ?? "";
  const below = text.slice(folder.length);
  const names = old?.split("/") ?? [];
  const depth = Math.max(0, names.length + 1 - below.split("/").length);
  const top = names.slice(0, depth).join("/");
  const standIn = STAND_INS[folder === folders?.work ? "work" : "home"];
  return (bindings.spelling(folder) ?? (top || standIn)) + below;
}

/** A line of output, with the values of the page's line wherever they merely vary. */
function respelled(
  old: string,
  line: string,
  context: MatchContext,
): string {
  const { bindings } = context;
  const shown = tokensOf(old, context, "shown");
  const tokens = tokensOf(line, context, "real");
  const patterns = shown.map((token) => literal(keyOf(token)));
  const counterparts = new Map(
    alignInOrder(patterns, tokens.map(keyOf)).filter(({ fits }) => fits)
      .map(({ row = 0, line }) => [line, shown[row] as Value]),
  );
  return tokens.map((token, at) => {
    if (typeof token === "string") return token;
    const { kind, text: real } = token;
    const old = counterparts.get(at);
    const capture = old && meet(old, real);
    const isWhole = capture && capture.real + (capture.rest ?? "") === real;
    if (isWhole && bindings.bind(capture)) return old.text;
    if (kind.name === "path") return pathFor(token, old?.text, context);
    return (kind.isId && bindings.spelling(real)) || real;
  }).join("");
}

/** An id that the page shows and the command prints as well has not varied, so it stands for no other. */
export function bindUnchangedIds(
  { expected, actual }: Sides<string>,
  { kinds, bindings }: MatchContext,
): void {
  if (!kinds.some(({ isId }) => isId)) return;
  const idsIn = (lines: readonly string[], side: "shown" | "real") =>
    lines.flatMap((line) => partsOf(line, kinds, side)).filter((
      part,
    ): part is Value => typeof part !== "string" && part.kind.isId === true);
  const printed = new Set(idsIn(actual, "real").map(({ text }) => text));
  for (const { kind, text } of idsIn(expected, "shown")) {
    if (printed.has(text)) bindings.bind({ kind, shown: text, real: text });
  }
}

/** Puts the page's own values into the changes for one line and its details, such as the later lines of a row. */
export function withKeptValues(
  changes: readonly Change[],
  context: MatchContext,
): Change[] {
  const [old = "", ...later] = changes.filter(({ kind }) => kind !== "added")
    .map(({ text }) => text);
  return changes.map((change) => {
    const { kind, text, matched = text } = change;
    const details = change.details?.map((line, at) =>
      later[at] ? respelled(later[at], line, context) : line
    );
    const kept = { ...change, details };
    if (kind === "added") {
      return { ...kept, text: respelled(old, text, context), printed: text };
    }
    return matched === text
      ? kept
      : { ...kept, matched: respelled(text, matched, context) };
  });
}
