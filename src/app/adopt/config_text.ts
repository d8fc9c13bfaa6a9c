import { stringify } from "yaml";
import { oneLine } from "../../report/text.ts";

/** A value, and what was seen that calls for it. */
export interface Noted {
  readonly value: unknown;
  readonly saw: string;
}

/** A config in the order of its lines. A list has a line, and a comment, for each item. */
export type Proposal = Readonly<Record<string, Noted | readonly Noted[]>>;

const HEAD = "# Written by rehearse --adopt. Edit it freely.\n";

const WIDTH = 80;

function inline(value: unknown): string {
  return stringify(value, {
    collectionStyle: "flow",
    flowCollectionPadding: false,
    lineWidth: 0,
    blockQuote: false,
    singleQuote: JSON.stringify(value).includes("\\n") ? false : true,
    doubleQuotedAsJSON: true,
  }).replace(/\n$/, "");
}

function commented(line: string, saw: string): string {
  return `${line} # ${oneLine(saw)}\n`;
}

function item({ value, saw }: Noted): string {
  const text = inline(value);
  const { files, ...options } = Object(value);
  if (text.length <= WIDTH || !Array.isArray(files)) {
    return commented(`  - ${text}`, saw);
  }
  const lines = Object.entries(options).map(([name, each]) =>
    `${name}: ${inline(each)}`
  );
  return commented(`  - ${lines.join("\n    ")}`, saw) + "    files:\n" +
    files.map((file) => `      - ${inline(file)}\n`).join("");
}

function itemsOf({ value, saw }: Noted): Noted[] {
  return [value].flat().map((each) => ({ value: each, saw }));
}

/** The second proposal over the first: it adds to a list, and replaces any other value. */
export function joined(first: Proposal, second: Proposal): Proposal {
  const result = { ...first };
  const listed = (noted: Noted | readonly Noted[]) =>
    "saw" in noted ? itemsOf(noted) : noted;
  for (const [name, noted] of Object.entries(second)) {
    const below = first[name];
    result[name] = below && [below, noted].some(Array.isArray)
      ? [...listed(below), ...listed(noted)]
      : noted;
  }
  return result;
}

/** The proposal as the text of `rehearse.yaml`. Empty lists are left out. */
export function configText(proposal: Proposal): string {
  return HEAD + Object.entries(proposal).map(([name, noted]) => {
    if ("saw" in noted) {
      return commented(`${name}: ${inline(noted.value)}`, noted.saw);
    }
    return noted.length > 0 ? `${name}:\n${noted.map(item).join("")}` : "";
  }).join("");
}
