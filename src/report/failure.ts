import { clipped } from "../core/judge/outcome.ts";
import type { Change } from "../core/match/line_change.ts";
import type { CommandResult, DiffLine } from "./results.ts";
import { escaped, type Paint, plural, printable, revealed } from "./text.ts";

const WIDEST_LINE = 200;
/** A hint may hold a setup, which is of use only whole. */
const LONGEST_ADVICE = 1000;
const MOST_COMMAND_LINES = 6;
const MOST_OUTPUT_LINES = 12;
const MOST_FRAME_LINES = 30;

const SIGNS = { same: " ", removed: "-", added: "+" };
const STYLES = { same: "dim", removed: "red", added: "green" } as const;

/** The part of a long line around column `focus`. */
function excerpt(text: string, focus = 0): string {
  if (text.length <= WIDEST_LINE) return text;
  const from = Math.max(0, focus - WIDEST_LINE / 2);
  const to = from + WIDEST_LINE;
  return (from > 0 ? "…" : "") + text.slice(from, to) +
    (to < text.length ? "…" : "");
}

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** The line that replaces this one, or that it replaces. */
function counterpart(diff: readonly DiffLine[], at: number, { kind }: Change) {
  const other = diff[kind === "removed" ? at + 1 : at - 1];
  const isOpposite = typeof other === "object" && other.kind !== "same" &&
    other.kind !== kind;
  return isOpposite ? other.text : undefined;
}

function changedText(text: string, other: string | undefined): string {
  if (text.trim() === "") return "(a blank line)";
  if (other === undefined) return revealed(excerpt(text));
  const shown = revealed(excerpt(text, firstDifference(text, other)));
  if (text.normalize() === other.normalize()) {
    return shown.replace(/[\u0300-\u036f]/g, escaped);
  }
  const differsInSpaces = text.replace(/\s/g, "") === other.replace(/\s/g, "");
  return differsInSpaces ? shown.replaceAll(" ", "·") : shown;
}

function diffLines(diff: readonly DiffLine[], paint: Paint): string[] {
  return diff.flatMap((line, at) => {
    if (typeof line === "number") {
      return paint("dim", `  (${plural(line, "more line")})`);
    }
    const text = line.kind === "same"
      ? printable(excerpt(line.text))
      : changedText(line.text, counterpart(diff, at, line));
    return [
      paint(STYLES[line.kind], `${SIGNS[line.kind]} ${text}`.trimEnd()),
      ...quoted("|", line.details?.join("\n"), MOST_FRAME_LINES),
    ];
  });
}

/** Both ends of a text: a crash is explained at the end, and a flood at the start. */
function abridged(text: string, most: number): string[] {
  const lines = text === "" ? [] : text.split("\n");
  const kept = lines.length <= most + 1 ? lines : [
    ...lines.slice(0, most / 2),
    `(${plural(lines.length - most, "more line")})`,
    ...lines.slice(-most / 2),
  ];
  return kept.map((line) => printable(excerpt(line)));
}

function quoted(margin: string, text = "", most = MOST_OUTPUT_LINES): string[] {
  return abridged(text, most).map((line) => `${margin} ${line}`.trimEnd());
}

/** The command, its diff or its output, its exit status and what to do: the body of a failure. */
export function failureLines(result: CommandResult, paint: Paint): string[] {
  const { step, adapter, command, diff, actual, exitCode, unfixed, hint } =
    result;
  const label = `${printable(adapter)}>`;
  // The call that imports a module is rehearse's own.
  const isOwn = "title" in step && step.title;
  const typed = isOwn ? [] : abridged(command, MOST_COMMAND_LINES);
  const prompt = (at: number) => at === 0 ? label : "…".padStart(label.length);
  const advice = [unfixed && `not fixed: ${unfixed}`, hint && `hint: ${hint}`];
  return [
    ...typed.map((line, at) =>
      `${paint("dim", prompt(at))} ${paint("bold", line)}`
    ),
    ...diff?.length ? diffLines(diff, paint) : quoted("|", actual),
    ...quoted("stderr|", result.stderr),
    ...exitCode === null ? [] : [paint("dim", `exit status ${exitCode}`)],
    ...advice.flatMap((text) =>
      text ? paint("cyan", printable(clipped(text, LONGEST_ADVICE))) : []
    ),
  ];
}
