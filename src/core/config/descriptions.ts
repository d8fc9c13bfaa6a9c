/** A name is described once, by the comment on its public type. Help, the JSON Schema and the manual take it from there. */
import adapter from "../model/adapter.ts" with { type: "text" };
import blockRule from "../model/block_rule.ts" with { type: "text" };
import options from "../model/options.ts" with { type: "text" };

/** The comment of each field of these interfaces, by the field's name. */
export function descriptionsOf(...types: string[]): Map<string, string> {
  const fields = (adapter + blockRule + options).split("interface ")
    .filter((body) => types.some((name) => body.startsWith(`${name} `)))
    .join("").matchAll(/\/\*\* (.*) \*\/\n +readonly "?([\w-]+)/g);
  return new Map([...fields].map(([, comment, name]) => [name, comment]));
}

const OPTIONS = descriptionsOf("BlockOptions", "DocumentOptions", "Options");

/** What an option does, in plain text, without its default or a full stop. */
export function aboutOption(name: string): string | undefined {
  return OPTIONS.get(name)?.replace(/`|\.( Default: .*)?$/g, "");
}
