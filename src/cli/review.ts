import {
  type OfferedFix,
  type ReviewAnswer,
  Reviewer,
} from "../features/review/review.ts";
import { openKeyboard } from "./keyboard.ts";
import { failureLines } from "../report/failure.ts";
import { oneLine, type Paint } from "../report/text.ts";
import { print } from "./output.ts";
import type { Reporter } from "./reporter.ts";

const ANSWERS = ["yes", "no", "all", "quit"] as const;

const HELP = [
  "y - make this fix",
  "n - leave it",
  "a - make this fix and all later ones, except those that are doubtful",
  "q - stop, and keep the fixes that were accepted",
];

function offerLines(
  { path, result, objections }: OfferedFix,
  paint: Paint,
): string[] {
  const { line, reason = "", warning } = result;
  const doubts = objections.map((text) => `doubtful: ${text}`);
  if (warning) doubts.unshift(`warning: ${warning}`);
  const body = [
    ...failureLines({ ...result, hint: undefined }, paint),
    ...doubts.map((text) => paint("yellow", oneLine(text))),
  ];
  const place = paint("bold", `${oneLine(path)}:${line}`);
  const head = `${place}: ${oneLine(reason.slice(0, 300))}`;
  return ["", head, ...body.map((text) => `  ${text}`)];
}

/** Shows each fix, and asks whether to make it. */
export function reviewDialogue(
  { stream, paint, hideProgress }: Reporter,
  signal: AbortSignal,
  stop: () => void,
) {
  let keyboard: ReturnType<typeof openKeyboard> | undefined;

  async function ask(offer: OfferedFix): Promise<ReviewAnswer> {
    if (signal.aborted) return "quit";
    hideProgress();
    keyboard ??= openKeyboard("keys", stream, signal);
    print(stream, offerLines(offer, paint));
    const { number, count, objections } = offer;
    const despite = objections.length > 0 ? " all the same" : "";
    const question =
      `(${number}/${count}) Make this fix${despite} [y,n,a,q,?]? `;
    for (;;) {
      const typed = (await keyboard.read(paint("cyan", question)))?.trim() ??
        "q";
      print(stream, [oneLine(typed)]);
      const answer = ANSWERS.find((word) =>
        [word, word[0]].includes(typed.toLowerCase())
      );
      if (answer === "quit") stop();
      if (answer) return answer;
      print(stream, HELP);
    }
  }

  const options = { fix: "write" as const, reviewer: new Reviewer(ask) };
  return { options, close: () => keyboard?.close() };
}
