/** Reads the file that a `source=` block shows. A page must not be able to print a secret this way. */
import { dirname, join, relative, resolve } from "node:path";
import type { Judge } from "../judge/judge.ts";
import type { Outcome } from "../judge/outcome.ts";
import { finished } from "../model/ending.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import { dedent, splitSource } from "../model/source.ts";
import { Ignored } from "../os/ignored.ts";
import { projectOf } from "../os/project_folder.ts";
import { isInside, readText, realPathOf, statOf } from "../os/text_file.ts";
import type { SourceStep } from "../read/steps.ts";

/** The comment on a line, in most languages' spelling. */
const COMMENT =
  /^\s*(?:#|\/\/|\/?\*|<!--|--|;|%|!|\(\*|\{[-#]|\{\/\*|\.\.\s|::|@?rem\b|["']\s)(.*)|\s(?:#|\/\/|--|\/\*|<!--)(.*)/i;
const WORD = /[\p{L}\d_]+([./-][\p{L}\d_]+)*/gu;

function isIgnored(path: string, project: string): boolean {
  let [folder, ignored] = [project, Ignored.in(project)];
  for (const name of relative(project, path).split("/")) {
    const inner = join(folder, name);
    if (name.toLowerCase() === ".git" || ignored.has(inner, inner !== path)) {
      return true;
    }
    if (inner !== path) [folder, ignored] = [inner, ignored.inside(inner)];
  }
  return false;
}

/** The texts that files would have if a patch were applied, by their real paths. */
export type Drafts = ReadonlyMap<string, string>;

function readInProject(
  name: string,
  path: string,
  project: string,
  drafts?: Drafts,
): string {
  const real = realPathOf(path);
  const refusal = (why: string) =>
    new RehearseError(`${name} is refused: ${why}`);
  if (!isInside(real, project)) throw refusal("it is not inside the project");
  if (!statOf(real)) {
    const advice = statOf(join(project, name))
      ? `a path starts at the page's folder, so write /${name}`
      : `looked for ${relative(".", path)}`;
    throw new RehearseError(`there is no file ${name}: ${advice}`);
  }
  if (isIgnored(real, project)) throw refusal("git ignores it");
  return drafts?.get(real) ?? readText(relative(".", real) || ".");
}

/** The places of the lines whose comments hold each `start NAME` and `end NAME`. */
function markersIn(lines: readonly string[]): Map<string, number[]> {
  const markers = new Map<string, number[]>();
  for (const [at, line] of lines.entries()) {
    const words = COMMENT.exec(line)?.slice(1).join("").match(WORD) ?? [];
    for (const [n, name] of words.slice(1).entries()) {
      if (!/^(start|end)$/i.test(words[n]!)) continue;
      const marker = `${words[n]!.toLowerCase()} ${name}`;
      const places = markers.get(marker) ?? [];
      if (places.at(-1) !== at) places.push(at);
      markers.set(marker, places);
    }
  }
  return markers;
}

/** The last file that a part was taken from, since a page may show thousands of its parts. */
let last = { text: "", lines: [] as readonly string[], markers: markersIn([]) };

function partOf(text: string, file: string, name: string): string[] {
  if (text !== last.text) {
    const { lines } = splitSource(text);
    last = { text, lines, markers: markersIn(lines) };
  }
  const { lines, markers } = last;
  const [start, end] = ["start", "end"].map((word) => {
    const places = markers.get(`${word} ${name}`) ?? [];
    if (places.length === 1) return places[0];
    throw new RehearseError(
      places.length === 0
        ? `no comment in ${file} holds "${word} ${name}"`
        : `${file} holds "${word} ${name}" twice, on lines ${
          places[0] + 1
        } and ${places[1] + 1}`,
    );
  });
  if (end <= start) {
    throw new RehearseError(
      `in ${file}, "end ${name}" must come after "start ${name}"`,
    );
  }
  return lines.slice(start + 1, end);
}

/** The file that a block shows, and the name of the part if it shows only one. */
export function fileShownBy({ document, target }: SourceStep) {
  const folder = dirname(realPathOf(document));
  const project = projectOf(folder, true);
  const pathOf = (name: string) =>
    name.startsWith("/") ? join(project, name) : resolve(folder, name);
  const [, name = target, part] =
    !statOf(pathOf(target)) && /^(.+)#([^#]+)$/.exec(target) || [];
  return { name, path: pathOf(name), project, part };
}

function textOf(
  step: SourceStep,
  texts: Map<string, string>,
  drafts?: Drafts,
): string {
  const { name, path, project, part } = fileShownBy(step);
  const text = texts.get(path) ?? readInProject(name, path, project, drafts);
  texts.set(path, text);
  const lines = part ? partOf(text, name, part) : splitSource(text).lines;
  return dedent(lines).join("\n").replace(/^\s*\n/, "");
}

/** Compares a block with its file. `texts` keeps each file that is read, since git is asked about it first. */
export function checkSource(
  step: SourceStep,
  judge: Judge,
  texts: Map<string, string>,
  drafts?: Drafts,
): Outcome {
  try {
    const output = textOf(step, texts, drafts);
    return judge.outcomeOf(step, finished({ output, exitCode: null }));
  } catch (error) {
    const message = ifOurs((text) => text)(error);
    return { step, status: "error", problem: { kind: "no-source", message } };
  }
}
