const REPR_TOKEN =
  /(?<!\w)<(?=[^\s=<])|(?<!-)>|\.\.\.|(?<=\sat 0x)(?:[0-9a-f]{4,}|[0-9a-f]+(?=\.\.\.))/gi;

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
