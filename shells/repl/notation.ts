import {
  afterPrompt,
  consecutive,
  type Cursor,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import type { Scanner } from "./scanner.ts";

/** Takes a command line by line. */
export type Lines = Pick<Scanner, "feed" | "isOpen">;

/**
 * Reads on for as long as the command is open. Its later lines have a prompt, or none
 * of them has. `goesOn` tells whether a line carries on a command that is whole.
 */
export function readWhileOpen(
  { lines, start, prompt, continuation }: Cursor,
  scanner: Lines,
  goesOn: (line: string) => boolean,
): TypedCommand {
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  scanner.feed(typed[0]);
  const prompted = (line: string) =>
    afterPrompt(line, continuation) ?? afterPrompt(line, prompt);
  const hasPrompts = prompted(lines[start + 1]) !== undefined;
  for (let at = start + 1; at < lines.length; at++) {
    if (!scanner.isOpen && !goesOn(lines[at])) break;
    if (!hasPrompts && afterPrompt(lines[at], prompt) !== undefined) break;
    const line = hasPrompts ? prompted(lines[at]) : lines[at];
    if (line === undefined) break;
    typed.push(line);
    scanner.feed(line);
  }
  return consecutive(start, typed);
}
