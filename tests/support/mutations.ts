/** Ways to make a right page wrong. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";

const ERROR = /error|not found|no such|denied/i;

/** Makes a function that picks one of its items, the same for the same name. FUZZ_SEED gives other choices. */
export function picker(name) {
  let state = `${Deno.env.get("FUZZ_SEED") ?? 1} ${name}`;
  return (items) => {
    state = createHash("sha256").update(state).digest("hex");
    return items[parseInt(state.slice(0, 8), 16) % items.length];
  };
}

function placesOf(items, isWanted) {
  return [...items.keys()].filter((at) => isWanted(items[at]));
}

function other(character) {
  if (/\d/.test(character)) return String((Number(character) + 1) % 10);
  return character === "x" ? "y" : "x";
}

const hasText = (text) => text.trim() !== "";

/** One of the outputs, or the spare if there is no other. */
function another(lines, pick, outputs, spare) {
  const others = outputs.filter((text) => text !== lines.join("\n"));
  return (pick(others) ?? spare).split("\n");
}

/** Each takes the lines that a command shows, and gives other lines, or nothing if it does not apply. */
export const MUTATIONS = {
  "a changed character"(lines, pick) {
    const row = pick(placesOf(lines, hasText));
    if (row === undefined) return;
    const characters = [...lines[row]];
    const at = pick(placesOf(characters, hasText));
    return lines.with(row, characters.with(at, other(characters[at])).join(""));
  },
  "a dropped line"(lines, pick) {
    const row = pick(placesOf(lines, hasText));
    return row === undefined ? undefined : lines.toSpliced(row, 1);
  },
  "two swapped lines"(lines, pick) {
    const first = pick(placesOf(lines, hasText));
    const second = pick(
      placesOf(lines, (line) => hasText(line) && line !== lines[first]),
    );
    if (second === undefined) return;
    return lines.with(first, lines[second]).with(second, lines[first]);
  },
  "another command's output": (lines, pick, outputs) =>
    another(lines, pick, outputs.filter((text) => !ERROR.test(text)), "ready"),
  "another command's error": (lines, pick, outputs) =>
    another(
      lines,
      pick,
      outputs.filter((text) => ERROR.test(text)),
      "Error: failed",
    ),
};

/** The rows of a page that show a command's output, each with the margin before it. */
function rowsOf(page, { line, expected, command }) {
  const typed = command.split("\n").slice(1);
  const shown = expected === "" ? [] : expected.split("\n");
  const rows = [];
  // psql prints between the lines of a command.
  for (let row = line; row < page.length && rows.length < shown.length; row++) {
    const [whole, text] = [page[row].trimEnd(), shown[rows.length].trimEnd()];
    const margin = whole.slice(0, whole.length - text.length);
    if (typed.length > 0 && page[row].endsWith(typed[0])) typed.shift();
    else if (whole.endsWith(text) && /^[\s>]*$/.test(margin)) {
      rows.push({ row, margin });
    }
  }
  return rows.length === shown.length ? rows : undefined;
}

/** Mutates what a page shows under these commands. Returns the page, and the new lines by command. */
export function mutated(text, commands, mutate) {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const page = text.split(newline);
  const edited = page.map((line) => [line]);
  const shown = new Map();
  for (const command of commands) {
    const rows = rowsOf(page, command);
    assert.ok(rows, `cannot find the output of ${command.command}`);
    const old = rows.map(({ row, margin }) => page[row].slice(margin.length));
    const lines = mutate(old, command);
    if (lines === undefined) continue;
    shown.set(command, lines);
    rows.forEach(({ row, margin }, at) =>
      edited[row] = at < lines.length ? [margin + lines[at]] : []
    );
    const { row, margin } = rows.at(-1) ?? {
      row: command.line + command.command.split("\n").length - 2,
      margin: /^\s*(> )*/.exec(page[command.line - 1])[0],
    };
    edited[row].push(...lines.slice(rows.length).map((line) => margin + line));
  }
  return { page: edited.flat().join(newline), shown };
}
