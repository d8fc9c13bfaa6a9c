import * as v from "valibot";
import type { Adapter } from "../model/adapter.ts";
import {
  fields,
  nonEmpty,
  optional,
  promptRegex,
  regex,
  replacements,
  type Schema,
  seconds,
  text,
  variables,
} from "./schema.ts";

/** An adapter in config. It is built on demand, since most runs have none. */
export function adapterSchema(): Schema<Adapter> {
  const entries = optional({
    name: nonEmpty,
    extends: nonEmpty,
    command: v.pipe(
      v.array(text, "must be a list, such as [sqlite3, -batch]"),
      v.check(([program]) => Boolean(program), "must name a program"),
    ),
    env: variables,
    init: text,
    prompt: promptRegex,
    continuation: promptRegex,
    complete: v.lazy((input) =>
      typeof input === "function"
        ? v.custom<(command: string) => boolean>(() => true)
        : regex
    ),
    languages: v.array(
      v.pipe(nonEmpty, v.toLowerCase()),
      "must be a list of fence tags",
    ),
    send: v.pipe(
      v.string("must be text: put a template that starts with { in quotes"),
      v.regex(
        /\{command(:json|:sh|:hex)?\}/,
        "must hold {command}, {command:json}, {command:sh} or {command:hex}",
      ),
    ),
    sentinel: v.pipe(text, v.includes("{marker}", "must hold {marker}")),
    status: nonEmpty,
    "started-by": regex,
    replace: replacements,
    "startup-timeout": seconds,
  });
  return fields("adapter field", entries);
}
