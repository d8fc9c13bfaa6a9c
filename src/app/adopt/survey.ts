/** From the blocks of a repository's documents to the options that would read them. Pure. */
import { dirname } from "node:path";
import type { ResolvedAdapter } from "../../adapter/adapter.ts";
import { settingsFrom } from "../../config/settings.ts";
import {
  type Block,
  type CodeBlock,
  isMarkdownTag,
} from "../../model/blocks.ts";
import { splitSource } from "../../model/source.ts";
import { blockContextOf } from "../../read/context.ts";
import { pasteAdapterFor } from "../../read/paste.ts";
import { findOpening } from "../../read/prompts.ts";
import { plural } from "../../report/text.ts";
import type { Noted, Proposal } from "./config_text.ts";
import { rulesFor, type Sample } from "./conventions.ts";

/** A scanned document. */
export interface Page {
  readonly path: string;
  readonly blocks: readonly Block[];
}

const ELLIPSES = ["[...]", "(...)", "…", "[…]", "<snip>", "[snip]", "<...>"];

const MOST_ROOTS = 8;

type Takers = (block: CodeBlock) => Pick<Sample, "prompted" | "pasted">;

/** Finds the adapters for a block's prompt and for its tag, whether or not `use` names them. */
function takersAmong(
  adapters: readonly ResolvedAdapter[],
  usable: readonly ResolvedAdapter[],
): Takers {
  const readersOf = (list: readonly ResolvedAdapter[]) =>
    blockContextOf(0, {}, {
      path: "",
      source: splitSource(""),
      settings: settingsFrom([]),
      adapters: new Map(list.map((each) => [each.name, each])),
    });
  const forPrompts = readersOf(
    adapters.map((each) => ({ ...each, isOptIn: false })),
  );
  const forTags = readersOf(usable);
  return (block) => ({
    prompted: findOpening(block, forPrompts)?.adapter.name,
    // Blocks with no tag hold too many other things.
    pasted: block.language
      ? pasteAdapterFor(block.language, forTags)
      : undefined,
  });
}

function samplesOf({ blocks }: Page, takers: Takers): Sample[] {
  const page: Sample[] = [];
  let previous: Sample | undefined;
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "heading") previous = undefined;
    if (block.kind !== "code" || isMarkdownTag(block.language)) continue;
    const [before, next] = [blocks[at - 1], blocks[at + 1]];
    const tag = block.language;
    previous = {
      block,
      tag,
      text: block.lines.join("\n"),
      after: before?.kind === "prose" ? before.text : "",
      hasTableBelow: next?.kind === "prose" && next.table !== undefined,
      ...takers(block),
      previous,
      page,
    };
    page.push(previous);
  }
  return page;
}

/** For each entry at the top that holds documents, the deepest path that covers them; the whole folder, if that is a long list. */
export function rootsOf(paths: readonly string[]): string[] {
  const groups = Map.groupBy(paths, (path) => path.split("/")[0]);
  if (groups.size > MOST_ROOTS) return ["."];
  return [...groups.values()].map((group) => {
    let root = group.length === 1 && !group[0].includes("/")
      ? group[0]
      : dirname(group[0]);
    while (!group.every((path) => `${path}/`.startsWith(`${root}/`))) {
      root = dirname(root);
    }
    return root;
  });
}

function namesAfter(program: string, samples: readonly Sample[]): string[] {
  const pattern = new RegExp(
    `^\\$ ${program} (?:-\\w+ )?([\\w~][\\w~/-]*)`,
    "gm",
  );
  return samples.flatMap(({ text }) =>
    [...text.matchAll(pattern)].map((match) => match[1].replace(/\/$/, ""))
  );
}

/** Folders of numbered pages, of which one enters a folder that only an earlier one makes. */
function tutorials(pages: ReadonlyMap<Page, Sample[]>): Noted[] {
  const chapters = [...pages].filter(([{ path }]) =>
    /(^|\/)\d+[^/]*$/.test(path)
  );
  const folders = Map.groupBy(chapters, ([{ path }]) => dirname(path));
  return [...folders].filter(([, chapters]) => {
    const made = new Set<string>();
    return chapters.some(([, samples]) => {
      const own = namesAfter("mkdir", samples);
      const goesOn = namesAfter("cd", samples).some((path) => {
        const name = path.split("/").at(-1)!;
        return made.has(name) && !own.includes(name);
      });
      for (const name of own) made.add(name);
      return goesOn;
    });
  }).map(([folder, { length }]) => ({
    value: { files: folder, isolate: "folder" },
    saw: `${length} numbered pages that build on each other`,
  }));
}

function noted(name: string, values: readonly string[], saw: string): Proposal {
  return values.length > 0 ? { [name]: { value: values, saw } } : {};
}

/** The options that read what these pages hold. */
export function survey(
  pages: readonly Page[],
  adapters: readonly ResolvedAdapter[],
  isInstalled: (adapter: ResolvedAdapter) => boolean,
): Proposal {
  const usable = adapters.filter((each) => !each.isOptIn || isInstalled(each));
  const takers = takersAmong(adapters, usable);
  const byPage = new Map(
    pages.map((page) => [page, samplesOf(page, takers)]),
  );
  const samples = [...byPage.values()].flat();
  const transcripts = samples.filter(({ prompted }) => prompted);
  const findings = rulesFor(samples);
  const seen = adapters.filter(({ name, isOptIn }) =>
    isOptIn && transcripts.some(({ prompted }) => prompted === name)
  );
  const names = (list: readonly ResolvedAdapter[]) =>
    list.map(({ name }) => name);
  const absent = names(seen.filter((each) => !usable.includes(each)));
  const lines = new Set(
    transcripts.flatMap(({ block }) => block.lines.map((line) => line.trim())),
  );
  const desktop = namesAfter("cd", transcripts)
    .flatMap((path) =>
      /^~\/(Desktop|Documents|Downloads)\b/.exec(path)?.[0] ?? []
    );
  return {
    ...seen.length > 0 && {
      use: {
        value: names(seen.filter((each) => usable.includes(each))),
        saw: `REPLs whose prompts stand in the pages${
          absent.length > 0 ? `; once installed, add ${absent.join(", ")}` : ""
        }`,
      },
    },
    ...noted(
      "ellipsis",
      ELLIPSES.filter((text) => lines.has(text)),
      "where transcripts leave lines out",
    ),
    ...desktop.length > 0 && {
      setup: {
        value: {
          [settingsFrom([]).shell]: `mkdir -p ${
            [...new Set(desktop)].join(" ")
          }`,
        },
        saw: `${
          plural(desktop.length, "command")
        } to enter it, and the home folder starts empty`,
      },
    },
    blocks: findings.map(({ rule, saw }) => ({ value: rule, saw })),
    overrides: tutorials(byPage),
  };
}
