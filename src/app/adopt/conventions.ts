/** The ways in which pages hold examples without a prompt, and the rules that read them. */
import type { ResolvedAdapter } from "../../adapter/adapter.ts";
import type { CodeBlock } from "../../model/blocks.ts";
import { literalPattern } from "../../read/prompts.ts";
import { FAMILIAR_PROMPT } from "../../read/unread.ts";

/** A code block in its surroundings. */
export interface Sample {
  readonly block: CodeBlock;
  readonly tag: string;
  readonly text: string;
  /** The paragraph just before it. */
  readonly after: string;
  /** The code block before it under the same heading. */
  readonly previous?: Sample;
  readonly hasTableBelow: boolean;
  /** The name of the adapter whose prompts it has. */
  readonly prompted?: string;
  /** The adapter that takes its tag. */
  readonly pasted?: ResolvedAdapter;
  /** The code blocks of its page. */
  readonly page: readonly Sample[];
}

/** A rule for `blocks`, and what was seen that calls for it. */
export interface Finding {
  readonly rule: Readonly<Record<string, unknown>>;
  readonly saw: string;
}

/** A rule acts on every block that it selects, so nearly all of them must bear it out. */
const LEAST_FIT = 0.8;

const BEFORE_OUTPUT = [
  "will output",
  "will print",
  "^\\W*(Output|Result)\\W*$",
  "\\b(outputs|prints|produces|gives|yields|returns):\\W*$",
  "\\b(output|result)( is| will be| should be)?:\\W*$",
  "\\b[Yy]ou (should|will) (see|get):?\\W*$",
];

const FILE_NAME = "(\\w[\\w./-]*\\.\\w+)";

const NAMING_A_FILE: readonly ["after" | "info", string][] = [
  [
    "after",
    `^(?:Given|And) an?\\w* (?:sample )?\\W?${FILE_NAME}\\W? (?:\\w+ )?file`,
  ],
  [
    "after",
    `\\b(?:[Cc]reate|[Ss]ave|[Pp]ut|[Ww]rite)\\b[^\`]*\`${FILE_NAME}\`[^\`]*:$`,
  ],
  ["after", `^[*\`]+${FILE_NAME}[*\`:]+$`],
  ["info", `\\b(?:title|filename|file)=["']?${FILE_NAME}`],
];

const MARKED_AS_NOT_RUN = ['test="skip"', "\\b(notest|no[-_]run)\\b"];

const FUNCTION = /^(?:function +([\w-]+)|([\w-]+) *\(\) *[{(]|def +(\w+))/gm;

function isPastable(sample?: Sample): boolean {
  return sample?.pasted !== undefined && !sample.prompted &&
    !sample.block.implied;
}

function blocks(count: number): string {
  return count === 1 ? "1 block" : `${count} blocks`;
}

function fits(selected: readonly Sample[], test: (s: Sample) => unknown) {
  return selected.length > 0 &&
    selected.filter(test).length >= selected.length * LEAST_FIT;
}

function oneOrList(values: readonly string[]): string | string[] {
  const distinct = [...new Set(values)].sort();
  return distinct.length === 1 ? distinct[0] : distinct;
}

/** Whether it is an example that leaves its output to a later block. */
function lacksOutput(sample?: Sample): boolean {
  return isPastable(sample) ||
    (sample?.prompted !== undefined &&
      /^(\$|>>>) .*$/.test(sample.text.trim().split("\n").at(-1)!));
}

function outputRules(samples: readonly Sample[], outputs: Set<Sample>) {
  return BEFORE_OUTPUT.flatMap((after): Finding[] => {
    const pattern = new RegExp(after);
    const selected = samples.filter((sample) => pattern.test(sample.after));
    const isOutput = (sample: Sample) =>
      !sample.prompted && lacksOutput(sample.previous) &&
      !(isPastable(sample) && hasResultComment(sample));
    // On a transcript, this rule would turn commands that are checked into text.
    if (selected.some(({ prompted }) => prompted)) return [];
    if (selected.every((sample) => outputs.has(sample))) return [];
    if (!fits(selected, isOutput)) return [];
    for (const sample of selected) outputs.add(sample);
    const saw = `${blocks(selected.length)} of output, announced so`;
    return [{ rule: { after, output: true }, saw }];
  });
}

function fileRules(samples: readonly Sample[], files: Set<Sample>) {
  return NAMING_A_FILE.flatMap(([selector, source]): Finding[] => {
    const pattern = new RegExp(source);
    const nameOf = ({ after, block }: Sample) =>
      pattern.exec(selector === "after" ? after : block.info ?? "")?.[1];
    const selected = samples.filter(nameOf);
    const isUsed = (sample: Sample) => {
      const name = nameOf(sample)!;
      const module = `import ${name.replace(/\.py$/, "")}`;
      const from = `from ${name.replace(/\.py$/, "")} `;
      return sample.page.some((other) =>
        other !== sample && (other.prompted || isPastable(other)) &&
        [name, module, from].some((use) => other.text.includes(use))
      );
    };
    const used = selected.filter((sample) => !sample.prompted).filter(isUsed);
    // Writing a file that nothing reads does no harm, but a transcript must stay one.
    if (used.length === 0) return [];
    const tags = selected.some(({ prompted }) => prompted)
      ? { tag: oneOrList(used.map(({ tag }) => tag)) }
      : {};
    for (const sample of selected) files.add(sample);
    const saw = `${blocks(used.length)} with a file that an example uses`;
    return [{ rule: { ...tags, [selector]: source, file: "$1" }, saw }];
  });
}

function hasResultComment({ text, pasted }: Sample): boolean {
  return text.split(pasted?.paste?.commentMark ?? "#").slice(1).some((
    comment,
  ) => /^(?: ?[=-])?>(?:\s|$)/.test(comment));
}

function definesWhatIsUsed(sample: Sample): boolean {
  return [...sample.text.matchAll(FUNCTION)].some((match) => {
    const call = new RegExp(
      `^(\\$|>>>) (.*\\W)?${match.findLast(Boolean)}\\b`,
      "m",
    );
    return sample.page.some((other) =>
      other.prompted && other.block.line > sample.block.line &&
      call.test(other.text)
    );
  });
}

function pasteRules(samples: readonly Sample[], outputs: ReadonlySet<Sample>) {
  const answered = new Set([...outputs].map(({ previous }) => previous));
  const pastable = samples.filter((s) => isPastable(s) && !outputs.has(s));
  const findings: Finding[] = [];
  const pasted = new Set<string>();
  const add = (found: readonly Sample[], saw: string, selectors = {}) => {
    const fresh = found.filter(({ tag }) => !pasted.has(tag));
    if (fresh.length === 0) return;
    for (const { tag } of fresh) pasted.add(tag);
    const tag = oneOrList(fresh.map(({ tag }) => tag));
    findings.push({
      rule: { tag, ...selectors, paste: true },
      saw: `${blocks(fresh.length)} ${saw}`,
    });
  };
  add(pastable.filter(hasResultComment), "with results in comments");
  add(pastable.filter((s) => answered.has(s)), "with output in the next block");
  add(
    pastable.filter(({ text, pasted, hasTableBelow }) =>
      hasTableBelow && pasted?.paste?.takesTable?.(text)
    ),
    "with a table of results below",
  );
  add(
    pastable.filter(definesWhatIsUsed),
    "with a function that a transcript calls",
    { contains: "^(function |def |[\\w-]+ *\\(\\) *[{(])" },
  );
  return findings;
}

function promptRules(samples: readonly Sample[]): Finding[] {
  const seen = samples.flatMap(({ prompted, text }) => {
    const prompt = prompted ? undefined : FAMILIAR_PROMPT.exec(text)?.[1];
    return prompt && /[^=][$#%]$|[➜λ]$/.test(prompt) ? [prompt] : [];
  });
  if (seen.length === 0) return [];
  const prompt = [...new Set(seen)].sort();
  const contains = `^(${
    prompt.map((text) => literalPattern(text).source.slice(1)).join("|")
  }) `;
  const saw = `${blocks(seen.length)} with a prompt of their own`;
  return [{ rule: { contains, prompt: [...prompt, "$"] }, saw }];
}

/** The rules for the conventions that these blocks follow, the weakest first. */
export function rulesFor(samples: readonly Sample[]): Finding[] {
  const outputs = new Set(
    samples.filter(({ tag, after }) => /^(output|error)$/.test(tag) && !after),
  );
  const files = new Set<Sample>();
  const named = [
    ...outputRules(samples, outputs),
    ...fileRules(samples, files),
  ];
  const pastes = pasteRules(samples.filter((s) => !files.has(s)), outputs);
  const skips = MARKED_AS_NOT_RUN.flatMap((info) => {
    const pattern = new RegExp(info);
    const { length } = samples.filter(({ block }) =>
      pattern.test(block.info ?? "")
    );
    const saw = `${blocks(length)} marked as not to be run`;
    return length > 0 ? [{ rule: { info, skip: true }, saw }] : [];
  });
  return [...pastes, ...promptRules(samples), ...named, ...skips];
}
