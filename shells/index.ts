import { basename } from "node:path";
import type { ResolvedAdapter } from "../src/adapter/adapter.ts";
import { bash } from "./bash.ts";
import { ipython } from "./ipython.ts";
import { irb } from "./irb.ts";
import { node } from "./node.ts";
import { psql } from "./psql.ts";
import { python } from "./python.ts";
import { sh } from "./sh.ts";
import { sqlite3 } from "./sqlite3.ts";
import { zsh } from "./zsh.ts";

export const BUILT_INS: readonly ResolvedAdapter[] = [
  bash,
  zsh,
  sh,
  python,
  psql,
  sqlite3,
  node,
  irb,
  ipython,
];

export const DEFAULT_SHELL = bash.name;

/** The built-in that can drive this shell program: the one it is named after, or else sh. */
export function adapterForShell(program: string): string | undefined {
  if (!/\/|^(da|a|k|mk|ya|po)sh$|^(ba|z)sh-?\d/.test(program)) return undefined;
  const isNamesake = ({ name, isShell }: ResolvedAdapter) =>
    isShell && basename(program).startsWith(name);
  return (BUILT_INS.find(isNamesake) ?? sh).name;
}
