/** What an adopted project checks, and what would make it check more. Pure. */
import { causesOf, OTHER_OUTPUT } from "../../report/causes.ts";
import { type FileResult, summarize } from "../../report/results.ts";
import { oneLine, plural } from "../../report/text.ts";
import { showsOutput } from "./page.ts";

const MOST_CAUSES = 8;
const MOST_LEFT_OUT = 5;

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
  const causes = causesOf(files);
  const differing = causes.find(({ message }) => message === OTHER_OUTPUT);
  const errors = causes.filter((cause) => cause !== differing);
  const countIn = (some: typeof causes) =>
    some.flatMap(({ places }) => places).length;
  const rarer = errors.slice(MOST_CAUSES);
  const unchecked = [
    skipped > 0 && `${plural(skipped, "command")} skipped`,
    unread > 0 && `${plural(unread, "block")} not read`,
  ].filter(Boolean);
  const worth = compared > 0
    ? "The check fails if one of these changes."
    : `Nothing is compared, since ${
      shown === 0
        ? "no example shows its output"
        : causes.length > 0
        ? "no example that shows output passes"
        : "every example that shows output is skipped"
    }.`;
  return [
    `Compared: ${compared} of ${plural(shown, "shown output")}. ${worth}`,
    `Only run: ${
      plural(passed - compared, "command")
    }, with no output to compare.`,
    ...differing
      ? [
        `Other output: ${
          plural(differing.places.length, "example")
        } ran, and printed something else than the page shows. To judge each, run \`rehearse --review\`.`,
      ]
      : [],
    ...errors.length > 0
      ? [
        `Errors: ${
          countIn(errors)
        }, with the commands that they stop. One setup often mends all that have the same message:`,
      ]
      : [],
    ...errors.slice(0, MOST_CAUSES).map(({ message, places }) =>
      `${String(places.length).padStart(6)}  ${oneLine(message)} (${
        places.length > 1 ? "first at" : "at"
      } ${oneLine(places[0].path)}:${places[0].line})`
    ),
    ...rarer.length > 0
      ? [
        `${String(countIn(rarer)).padStart(6)}  with ${
          plural(rarer.length, "other message")
        }`,
      ]
      : [],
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
