/** Writes rehearse.schema.json, for editors, and the manual's table, from the table of options. */
import { toJsonSchema } from "@valibot/to-json-schema";
import {
  aboutOption,
  descriptionsOf,
} from "../src/core/config/descriptions.ts";
import { optionsAt, schemaAt } from "../src/core/config/option_table.ts";
import { isMapping } from "../src/core/config/schema.ts";

const ADAPTER_FIELDS = descriptionsOf("Adapter");
const RULE_FIELDS = descriptionsOf("BlockRule");

/** Describes options, and the fields of adapters and rules, by their public types. */
function described(key: string, value: unknown): unknown {
  if (key !== "properties" || !isMapping(value)) return value;
  const comments = "sentinel" in value
    ? ADAPTER_FIELDS
    : "next-tag" in value
    ? RULE_FIELDS
    : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([name, schema]) => {
      const about = aboutOption(name)?.concat(".");
      return [name, {
        ...schema as object,
        description: comments?.get(name) ?? about,
      }];
    }),
  );
}

export function jsonSchema(): string {
  const schema = toJsonSchema(schemaAt("project"), {
    typeMode: "output",
    errorMode: "ignore",
  });
  return `${
    JSON.stringify({ title: "rehearse.yaml", ...schema }, described, 2)
  }\n`;
}

/** The page, with the rows under its heading "Option" written afresh. */
export function withOptionTable(page: string): string {
  const rows = [...optionsAt("project")].map(([name, option]) => {
    const choices = option.flag?.includes("|")
      ? `: ${option.flag.replace(/[\w-]+/g, "`$&`").replaceAll("|", ", ")}`
      : "";
    const initial = isMapping(option.default) ? undefined : option.default;
    const about = aboutOption(name)?.replace(
      /\{.*?\}|\$1|\S*[<>*]\S*/g,
      "`$&`",
    );
    const level = option.addsUp ? `${option.level}; adds up` : option.level;
    return `| \`${name}\` | ${about}${choices} | ${
      initial ? `\`${initial}\`` : ""
    } | ${level} |\n`;
  });
  const header =
    "| Option | Meaning | Default | Level |\n| --- | --- | --- | --- |\n";
  return page.replace(
    /^\| Option \|.*\n(\|.*\n)+/m,
    () => header + rows.join(""),
  );
}

if (import.meta.main) {
  const manual = "docs/reference.md";
  Deno.writeTextFileSync(
    manual,
    withOptionTable(Deno.readTextFileSync(manual)),
  );
  Deno.writeTextFileSync("rehearse.schema.json", jsonSchema());
}
