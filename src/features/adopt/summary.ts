/** What an adopted project checks, and what would make it check more. Pure. */
import { type Cause, causesOf, OTHER_OUTPUT } from "../../report/causes.ts";
import { type FileResult, summarize } from "../../report/results.ts";
import { oneLine, plural } from "../../report/text.ts";
import { sum } from "./evidence.ts";
import { showsOutput } from "./page.ts";

const MOST_CAUSES = 8;
const MOST_LEFT_OUT = 5;

/** How many examples only print something else, and the errors by their message. */
function failureLines(files: readonly FileResult[]): string[] {
  const causes = causesOf(files);
  const others = causes.find(({ message }) => message === OTHER_OUTPUT)?.places;
  const errors = causes.filter(({ message }) => message !== OTHER_OUTPUT);
  const countIn = (some: readonly Cause[]) =>
    sum(some.map(({ places }) => places.length));
  const row = (some: readonly Cause[], text: string) =>
    `${String(countIn(some)).padStart(6)}  ${oneLine(text)}`;
  const rarer = errors.slice(MOST_CAUSES);
  return [
    others &&
    `Other output: ${
      plural(others.length, "example")
    } ran, and printed something else than the page shows. To judge each, run \`rehearse --review\`.`,
    errors.length > 0 &&
    `Errors: ${
      countIn(errors)
    }, with the commands that they stop. One setup often mends all that have the same message:`,
    ...errors.slice(0, MOST_CAUSES).map((cause) => {
      const [{ path, line }, second] = cause.places;
      return row(
        [cause],
        `${cause.message} (${second ? "first at" : "at"} ${path}:${line})`,
      );
    }),
    rarer.length > 0 &&
    row(rarer, `with ${plural(rarer.length, "other message")}`),
  ].flatMap((line) => line || []);
}

/** Why the blocks that were read only on trial are not in the config. */
export function trialLines(tried: readonly FileResult[]): string[] {
  const [cause] = causesOf(tried.map((file) => (
    {
      ...file,
      commands: file.commands.filter(({ step }) => step.scope.rules.length > 0),
    }
  )));
  if (!cause) return [];
  const { message, places: [{ path, line }] } = cause;
  return [
    oneLine(
      `The commonest failure of the blocks that were tried: ${message} (${path}:${line})`,
    ),
  ];
}

/** `files` are the results of a plain run, and `left` says why each other file is left out. */
export function summaryOf(
  files: readonly FileResult[],
  left: ReadonlyMap<string, string>,
): string[] {
  const { compared, passed, unread } = summarize(files);
  const commands = files.flatMap(({ commands }) => commands);
  const shown = commands.filter(({ step }) => showsOutput(step)).length;
  const skipped =
    commands.filter(({ status, blockedBy }) =>
      status === "skipped" && !blockedBy
    ).length;
  const unchecked = [
    skipped > 0 && `${plural(skipped, "command")} skipped`,
    unread > 0 && `${plural(unread, "block")} not read`,
  ].filter(Boolean);
  const worth = compared > 0
    ? "The check fails if one of these changes."
    : shown > 0
    ? "Nothing is compared, since each of these fails or is skipped."
    : "Nothing is compared, since no example that is read shows its output.";
  return [
    `Compared: ${compared} of ${plural(shown, "shown output")}. ${worth}`,
    `Only run: ${
      plural(passed - compared, "command")
    }, with no output to compare.`,
    ...failureLines(files),
    ...unchecked.length > 0 ? [`Not checked: ${unchecked.join(", ")}.`] : [],
    ...leftOutLines(left),
  ];
}

export function leftOutLines(left: ReadonlyMap<string, string>): string[] {
  const more = left.size - MOST_LEFT_OUT;
  return [
    ...[...left].slice(0, MOST_LEFT_OUT).map(([path, why]) =>
      oneLine(`${path} is left out: ${why}`)
    ),
    ...more > 0 ? [`So ${more === 1 ? "is" : "are"} ${more} more.`] : [],
  ];
}
