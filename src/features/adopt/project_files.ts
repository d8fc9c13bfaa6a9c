import { join } from "node:path";
import type { ProjectFiles } from "../../core/adapter/advice.ts";
import { ifOurs } from "../../core/model/errors.ts";
import { inheritedEnvironment } from "../../core/os/environment.ts";
import { findProgram, isExecutable } from "../../core/os/program.ts";
import { entriesOf, readText, statOf } from "../../core/os/text_file.ts";

/** Thousands of failures ask the same questions. */
function remembering<Value>(
  find: (key: string) => Value,
): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key) as Value;
  };
}

export function projectFiles(top: string): ProjectFiles {
  const env = inheritedEnvironment();
  return {
    read: remembering((path) => {
      try {
        return statOf(join(top, path))?.isFile
          ? readText(join(top, path)).replace(/^\ufeff|\r/g, "")
          : undefined;
      } catch (error) {
        return ifOurs(() => undefined)(error);
      }
    }),
    kindOf: remembering((path) => {
      const stat = statOf(join(top, path));
      if (stat?.isDirectory) return "folder";
      return stat && (isExecutable(join(top, path)) ? "program" : "file");
    }),
    foldersIn: remembering((path) =>
      entriesOf(join(top, path))
        .filter(({ name, isDirectory }) => isDirectory && name[0] !== ".")
        .map(({ name }) => name).sort()
    ),
    hasProgram: remembering((name) => findProgram(name, env) !== undefined),
  };
}
