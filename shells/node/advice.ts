import {
  type Advice,
  type Need,
  packageOf,
  usesOf,
} from "../../src/adapter/advice.ts";

const BROWSER = /^(window|document|location|history|navigator|self|alert)$/;

/** Examples often call the package, or one of its exports, by a name that they never import. */
export function advise(need: Need): Advice[] {
  const { name } = need;
  const own = packageOf(need)?.name;
  const isUsed = usesOf(need).some((next) => next === "." || next === "(");
  if (!name || !/^[\w$]+$/.test(name) || typeof own !== "string" || !isUsed) {
    return [];
  }
  // A page that imports the package by another name means something else by this one.
  const imports = (need.project.read(need.path) ?? "").split("\n").filter((
    line,
  ) => /\b(import|require)\b/.test(line) && line.split(/["']/).includes(own));
  const isOther = imports.length > 0 &&
    !imports.some((line) => line.split(/[^\w$]/).includes(name));
  if (isOther || BROWSER.test(name)) return [];
  return [{
    why: "the package, under the examples' name for it",
    setup: `var ${name} = await import(${
      JSON.stringify(own)
    }).then((m) => m.${name} ?? m.default ?? m);`,
  }];
}
