/** How pytest's NUMBER and pytest-doctestplus's FLOAT_CMP compare the numbers in an output. */

const EXPONENT = String.raw`(?:e[+-]?\d+)`;
/** It has a point or an exponent. */
const NUMBER = new RegExp(
  String
    .raw`[+-]?(?<!\d)(?:(?:\d*\.(\d+)|\d+\.)(${EXPONENT})?|\d+(${EXPONENT}))`,
  "gi",
);
const SEPARATORS = String.raw`\s*+,<=(\[`;
/** Such a number, or nan or inf, that stands between separators. Space before it does not count. */
const FLOAT = new RegExp(
  String
    .raw`(?<=^|[${SEPARATORS}])(?<!\s\s)\s*([+-]?(?:(?:\d+\.\d*|\.\d+)${EXPONENT}?|\d+${EXPONENT}|inf)|nan)(?=[${SEPARATORS}>j)\]}]|$)`,
  "g",
);
const [RELATIVE, ABSOLUTE] = [1e-5, 1e-8];

/** The output with the page's spelling of each number that is within one unit of the last place shown. */
export function withShownPrecision(want: string, got: string): string {
  const shown = [...want.matchAll(NUMBER)];
  if (shown.length !== got.match(NUMBER)?.length) return got;
  let at = 0;
  return got.replace(NUMBER, (real) => {
    const [text, fraction = "", first, second] = shown[at++];
    const power = Number((first ?? second)?.slice(1) ?? 0) - fraction.length;
    return Math.abs(Number(text) - Number(real)) <= Number(`1e${power}`)
      ? text
      : real;
  });
}

/** The text with one spelling for every float. */
export function withoutFloats(text: string): string {
  return text.replace(FLOAT, "0.0");
}

function floatsIn(text: string): number[] {
  return [...text.matchAll(FLOAT)].map(([, float]) =>
    Number(float.replace("inf", "Infinity"))
  );
}

function isClose(real: number, shown: number): boolean {
  return Object.is(real, shown) || (Number.isFinite(shown) &&
    Math.abs(real - shown) <= ABSOLUTE + RELATIVE * Math.abs(shown));
}

/** Whether the output has the floats that these pieces show. A wildcard stands between each two. */
export function hasCloseFloats(
  pieces: readonly string[],
  got: string,
): boolean {
  const real = floatsIn(got);
  const [first, ...runs] = pieces.map(floatsIn);
  const last = runs.pop();
  const standsAt = (run: readonly number[], from: number) =>
    run.every((shown, at) =>
      from + at < real.length && isClose(real[from + at], shown)
    );
  if (!standsAt(first, 0)) return false;
  if (!last) return first.length === real.length;
  const end = real.length - last.length;
  let from = first.length;
  for (const run of runs) {
    while (from <= end && !standsAt(run, from)) from++;
    from += run.length;
  }
  return from <= end && standsAt(last, end);
}
