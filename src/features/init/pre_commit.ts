import { isMap, isScalar, isSeq, parseDocument, stringify } from "yaml";
import { parseYaml } from "../../core/config/yaml.ts";
import { RehearseError } from "../../core/model/errors.ts";

/** A local hook needs no address. It runs the configured check at every commit, since code is what causes drift. */
const ENTRY = {
  repo: "local",
  hooks: [{
    id: "rehearse",
    name: "rehearse",
    entry: "rehearse --allow-empty",
    language: "system",
    always_run: true,
    pass_filenames: false,
  }],
};

function hasHook(config: unknown): boolean {
  return [Object(config).repos].flat()
    .flatMap((repo) => Object(repo).hooks)
    .some((hook) => /^rehearse(-fix)?$/.test(Object(hook).id));
}

function entryLines(indent: number): string {
  return stringify([ENTRY]).replace(/^(?=.)/gm, " ".repeat(indent));
}

/** Adds whole lines below the one that holds `offset`, with the text's own line ends. */
function insertBelow(text: string, offset: number, lines: string): string {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const at = text.indexOf("\n", offset) + 1 || text.length;
  const above = text.slice(0, at).replace(/[^\n]$/, `$&${ending}`);
  return above + lines.replaceAll("\n", ending) + text.slice(at);
}

/** Edits by position, since printing the YAML again would restyle all of it. */
function withEntry(text: string): string {
  const { contents } = parseDocument(text);
  const repos = isMap(contents) ? contents.get("repos", true) : undefined;
  const [start, end] = repos?.range ?? [0, 0];
  if (isSeq(repos) && repos.flow) {
    const item = JSON.stringify(ENTRY) + (repos.items.length > 0 ? ", " : "");
    return text.slice(0, start + 1) + item + text.slice(start + 1);
  }
  if (isSeq(repos)) {
    const indent = start - text.lastIndexOf("\n", start) - 1;
    return insertBelow(text, end - 1, entryLines(indent));
  }
  return isScalar(repos)
    ? insertBelow(text, start, entryLines(2))
    : insertBelow(text, text.length, `repos:\n${entryLines(2)}`);
}

/** A pre-commit config's text with our hook in it, and every other byte as it was. */
export function withHook(saved: string, path: string): string {
  const text = saved.replace(/^\ufeff/, "");
  if (hasHook(parseYaml(text, path).value)) return saved;
  const edited = withEntry(text);
  const result = parseDocument(edited);
  if (result.errors.length > 0 || !hasHook(result.toJS())) {
    throw new RehearseError(
      `${path}: cannot add the hook: "repos" is not a plain list`,
    );
  }
  return saved.slice(0, saved.length - text.length) + edited;
}
