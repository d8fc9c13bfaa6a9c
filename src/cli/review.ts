import {
  type OfferedFix,
  type ReviewAnswer,
  Reviewer,
} from "../features/review/review.ts";
import { type Keyboard, openKeys, openLines } from "./keyboard.ts";
import { failureLines } from "../report/failure.ts";
import { oneLine, type Paint } from "../report/text.ts";
import type { DialogueOptions, UserDialogue } from "./dialogue.ts";
import { print, write } from "./output.ts";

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
  { stream, paint, signal, stop, hideProgress }: DialogueOptions,
): UserDialogue {
  const show = (text: string) => write(stream, text);
  let keyboard: Keyboard | undefined;

  async function ask(offer: OfferedFix): Promise<ReviewAnswer> {
    if (signal.aborted) return "quit";
    hideProgress();
    keyboard ??= (Deno.stdin.isTerminal() ? openKeys : openLines)(signal, show);
    print(stream, offerLines(offer, paint));
    const question = `(${offer.number}/${offer.count}) Make this fix${
      offer.objections.length > 0 ? " all the same" : ""
    } [y,n,a,q,?]? `;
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

  return {
    options: { fix: "write", reviewer: new Reviewer(ask) },
    close: async () => await keyboard?.close(),
  };
}
