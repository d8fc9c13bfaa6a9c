import type { DocumentOptions } from "../model/options.ts";

/** The project's files, by their paths from its top. */
export interface ProjectFiles {
  /** Undefined unless it is a file that can be read. */
  read(path: string): string | undefined;
  kindOf(path: string): "folder" | "program" | "file" | undefined;
  /** The names of the folders in a folder. */
  foldersIn(path: string): string[];
  /** Whether a program of this name is on `PATH`. */
  hasProgram(name: string): boolean;
}

/** A command that may need help. */
export interface Need {
  /** The name or the module that it lacked, if any. */
  readonly name?: string;
  readonly module?: string;
  readonly command: string;
  /** Whether it stands behind a prompt. */
  readonly isPrompted?: boolean;
  /** Its document, from the project's top. */
  readonly path: string;
  readonly project: ProjectFiles;
}

/** What may mend such a command, going by how projects in its language are laid out. */
export interface Advice {
  readonly why: string;
  /** It joins the project's one setup, so it must serve a page in any folder. Each part is written once, however many need it. */
  readonly setup?: readonly string[];
  /** What the project's other tools apply to its examples. */
  readonly options?: Pick<DocumentOptions, "compat" | "doctest-flags">;
  /** For a plain run to print. */
  readonly hint?: string;
}

/** The folders that hold a path, from the nearest to the top. */
export function foldersAbove(path: string): string[] {
  const names = path.split("/").slice(0, -1);
  return [
    ...names.map((_, at) => names.slice(0, names.length - at).join("/")),
    ".",
  ];
}

/** The character after each use of the missing name: `.` takes a member of it, and `(` calls it. */
export function usesOf({ name = "", command }: Need): string[] {
  return command.split(name).slice(1).map((rest) => rest[0]);
}

/** The nearest `package.json`, with its folder. */
export function packageOf(
  { path, project }: Pick<Need, "path" | "project">,
): { folder: string; name?: unknown; bin?: unknown } | undefined {
  for (const folder of foldersAbove(path)) {
    try {
      const { name, bin } = JSON.parse(
        project.read(`${folder}/package.json`) ?? "",
      );
      return { folder, name, bin };
    } catch {
      continue;
    }
  }
}
