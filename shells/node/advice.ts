import {
  type Advice,
  type Need,
  packageOf,
  usesOf,
} from "../../src/core/adapter/advice.ts";

const BROWSER = /^(window|document|location|history|navigator|self|alert)$/;

/** Whether the name's letters stand in the package's, in their order, as `mm` does in `micromatch`. */
function isShortFor(name: string, own: string): boolean {
  let at = 0;
  return [...name.toLowerCase().replace(/[_$]/g, "")].every((letter) =>
    (at = own.toLowerCase().indexOf(letter, at) + 1) > 0
  );
}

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
  const load = `await import(${JSON.stringify(own)})`;
  const alias = {
    why: "the package, under the examples' name for it",
    setup: [`var ${name} = ${load}.then((m) => m.${name} ?? m.default ?? m);`],
  };
  const names = {
    why: "the package's own names",
    setup: [
      `Object.assign(globalThis, ${load}.then((m) => ({ ...m.default, ...m })));`,
    ],
  };
  if (usesOf(need).includes(".")) return [alias];
  // A name that is called is likelier one of its exports, and that line serves them all.
  return isShortFor(name, own) ? [names, alias] : [names];
}
