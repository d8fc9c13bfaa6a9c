/** What an adopted project checks, and what would make it check more. Pure. */
import { type Cause, causesOf, OTHER_OUTPUT } from "../../report/causes.ts";
import { type FileResult, summarize } from "../../report/results.ts";
import { oneLine, plural } from "../../report/text.ts";
import { showsOutput } from "./page.ts";
import { CONFIG, SANDBOX, type Survey } from "./survey.ts";

const MOST_CAUSES = 8;
const MOST_LEFT_OUT = 5;

function countOf(causes: readonly Cause[]): number {
  return causes.flatMap(({ places }) => places).length;
}

function rowOf(causes: readonly Cause[], text: string): string {
  return `${String(countOf(causes)).padStart(6)}  ${oneLine(text)}`;
}

function withPlace({ message, places: [{ path, line }, second] }: Cause) {
  return `${message} (${second ? "first at" : "at"} ${path}:${line})`;
}

/** `files` are the results of a plain run. The errors are grouped by their message. */
export function summaryOf(files: readonly FileResult[]): string[] {
  const { compared, passed, unread } = summarize(files);
  const commands = files.flatMap(({ commands }) => commands);
  const shown = commands.filter(({ step }) => showsOutput(step)).length;
  const skipped =
    commands.filter((one) => one.status === "skipped" && !one.blockedBy).length;
  const { others = [], errors = [] } = Object.groupBy(
    causesOf(files),
    ({ message }) => message === OTHER_OUTPUT ? "others" : "errors",
  );
  const rarer = errors.slice(MOST_CAUSES);
  const unchecked = [
    skipped > 0 && `${plural(skipped, "command")} skipped`,
    unread > 0 && `${plural(unread, "block")} not read`,
  ].filter(Boolean).join(", ");
  const why = shown > 0
    ? "each of these fails or is skipped"
    : "no example that is read shows its output";
  const worth = compared > 0
    ? "The check fails if one of these changes."
    : `Nothing is compared, since ${why}.`;
  const onlyRun = plural(passed - compared, "command");
  const differing = plural(countOf(others), "example");
  const failing = countOf(errors);
  return [
    `Compared: ${compared} of ${plural(shown, "shown output")}. ${worth}`,
    `Only run: ${onlyRun}, with no output to compare.`,
    others.length > 0 &&
    `Other output: ${differing} ran, and printed something else than the page shows. To judge each, run \`rehearse --review\`.`,
    failing > 0 &&
    `Errors: ${failing}, with the commands that they stop. One setup often mends all that have the same message:`,
    ...errors.slice(0, MOST_CAUSES).map((one) => rowOf([one], withPlace(one))),
    rarer.length > 0 &&
    rowOf(rarer, `with ${plural(rarer.length, "other message")}`),
    unchecked && `Not checked: ${unchecked}.`,
  ].flatMap((line) => line || []);
}

/** Why the blocks that were read only on trial are not in the config. */
export function trialLines(tried: readonly FileResult[]): string[] {
  const causes = causesOf(tried.map((file) => ({
    ...file,
    commands: file.commands.filter(({ step }) => step.scope.rules.length > 0),
  })));
  const lead = "The commonest failure of the blocks that were tried: ";
  return causes.slice(0, 1).map((cause) => lead + oneLine(withPlace(cause)));
}

export function leftOutLines(left: ReadonlyMap<string, string>): string[] {
  const more = left.size - MOST_LEFT_OUT;
  return [...left].slice(0, MOST_LEFT_OUT)
    .map(([path, why]) => oneLine(`${path} is left out: ${why}`))
    .concat(more > 0 ? `So ${more === 1 ? "is" : "are"} ${more} more.` : []);
}

/** What the user should do once a plain run passes. */
export function nextSteps(
  { base }: Survey,
  files: readonly FileResult[],
  tried: readonly FileResult[],
): string[] {
  const caveat = base.includes(SANDBOX)
    ? `${CONFIG} asks for the sandbox, so it cannot run on macOS, in most containers, or
without bubblewrap. The workflow from \`rehearse --init\` and the Action set that up.\n`
    : [];
  const notReady =
    `As it stands, this check guards no output. Give the examples what they lack in ${CONFIG},
and then run \`rehearse --update-baseline\`.`;
  const next = summarize(files).compared > 0
    ? "Next, commit both files. `rehearse --reporter html > report.html` lists every failure."
    : [...trialLines(tried), notReady];
  return [caveat, next].flat();
}
