import * as v from "valibot";
import type { Adapter } from "../model/adapter.ts";
import {
  field,
  fields,
  nonEmpty,
  promptRegex,
  regex,
  replacements,
  type Schema,
  seconds,
  text,
  variables,
} from "./schema.ts";

/** The fields of an adapter in config. */
export const ADAPTER_SCHEMA: Schema<Adapter> = fields("adapter field", {
  name: field("What reports call it; under adapters, the key.", nonEmpty),
  extends: field(
    "The adapter that supplies the fields left out here.",
    nonEmpty,
  ),
  command: field(
    "The program and its arguments.",
    v.pipe(
      v.array(text, "must be a list, such as [sqlite3, -batch]"),
      v.check(([program]) => Boolean(program), "must name a program"),
    ),
  ),
  env: field("Variables for this interpreter alone.", variables),
  init: field("Text sent once at the start; its output is dropped.", text),
  prompt: field("A regular expression for the prompt.", promptRegex),
  continuation: field("The same for a command's later lines.", promptRegex),
  complete: field(
    "A regular expression that a whole command satisfies.",
    v.lazy((input) =>
      typeof input === "function"
        ? v.custom<(command: string) => boolean>(() => true)
        : regex
    ),
  ),
  languages: field(
    "Fence tags; when given, the prompt counts only there.",
    v.array(v.pipe(nonEmpty, v.toLowerCase()), "must be a list of fence tags"),
  ),
  send: field(
    "A template around each command.",
    v.pipe(
      v.string("must be text: put a template that starts with { in quotes"),
      v.regex(
        /\{command(:json|:sh|:hex)?\}/,
        "must hold {command}, {command:json}, {command:sh} or {command:hex}",
      ),
    ),
  ),
  sentinel: field(
    "A template that prints {marker}, a space and {status}. With none, the program runs on a terminal.",
    v.pipe(text, v.includes("{marker}", "must hold {marker}")),
  ),
  status: field("The exit-code query put in place of {status}.", nonEmpty),
  "started-by": field(
    "A regular expression for the shell commands that open it.",
    regex,
  ),
  replace: field("Rewrites of this interpreter's output.", replacements),
  "startup-timeout": field("Seconds allowed for the first answer.", seconds),
});
