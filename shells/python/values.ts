import type { Sides } from "../../src/match/tolerance.ts";

const REPR_TOKEN =
  /(?<!\w)<(?=[^\s=<])|(?<!-)>|\.\.\.|(?<=\sat 0x)(?:[0-9a-f]{4,}|[0-9a-f]+(?=\.\.\.))/gi;
const FLOAT = /(?<![\w.])-?\d+\.(?!\.)(\d*)(?:e([-+]?\d+))?(?!\.?\d)/gi;

/** Blanks each address that stands within a repr's `<…>`. A wildcard may hide one of the brackets. */
export function withoutAddresses(lines: readonly string[]): readonly string[] {
  if (!lines.some((line) => line.includes("at 0x"))) return lines;
  const text = lines.join("\n");
  const inRepr = new Set<number>();
  /** For each open bracket, the addresses that wait for it to close. */
  const waiting: number[][] = [];
  let afterWildcard: number[] | undefined;
  const accept = (places: number[] | undefined) =>
    places?.splice(0).forEach((place) => inRepr.add(place));
  for (const { 0: token, index } of text.matchAll(REPR_TOKEN)) {
    if (token === "<") waiting.push([]);
    else if (token === ">") accept(waiting.pop() ?? afterWildcard);
    else if (token === "...") {
      accept(waiting.at(-1));
      afterWildcard = [];
    } else (waiting.at(-1) ?? afterWildcard)?.push(index);
  }
  return text
    .replace(REPR_TOKEN, (token, index) => inRepr.has(index) ? "" : token)
    .split("\n");
}

function roundsTo(actual: string, shown: RegExpMatchArray): boolean {
  const [text, fraction, exponent = "0"] = shown;
  const half = 10 ** (Number(exponent) - fraction.length) / 2;
  return Math.abs(Number(actual) - Number(text)) <= half * (1 + 1e-9);
}

/** The output, with each number spelled as on the page if it rounds to that. */
export function roundedAsShown({ expected, actual }: Sides<string>): string[] {
  const shown = [...expected.join("\n").matchAll(FLOAT)];
  // After a wildcard, numbers line up from the end.
  const surplus = [...actual.join("\n").matchAll(FLOAT)].length - shown.length;
  let place = -1;
  return actual.map((line) =>
    line.replace(FLOAT, (number) => {
      place++;
      return [shown[place], shown[place - surplus]]
        .find((match) => match && roundsTo(number, match))?.[0] ?? number;
    })
  );
}
