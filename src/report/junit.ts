import type { CommandResult, FileResult } from "./results.ts";
import { failureLines } from "./failure.ts";
import { html } from "./html_text.ts";
import { headOf, painter } from "./text.ts";

type Attributes = Record<string, string | number>;

/** A tab is escaped too, since in an attribute it would be read as a space. */
function xml(text: string): string {
  return html(text).replaceAll("\t", "&#9;");
}

function attributes(values: Attributes): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${xml(String(value))}"`).join("");
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

function totals(files: readonly FileResult[]): Attributes {
  const results = files.flatMap(({ commands }) => commands);
  const count = (wanted: string) =>
    results.filter(({ status }) => status === wanted).length;
  const faulty = files.filter(({ error }) => error).length;
  return {
    tests: results.length + faulty,
    failures: count("failed"),
    errors: count("error") + faulty,
    skipped: count("skipped") + count("known"),
    time: seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0)),
  };
}

function verdictOf(result: CommandResult): string {
  const { status, reason: message = "" } = result;
  if (status === "passed" || status === "fixed") return "";
  if (status === "skipped") return `<skipped${attributes({ message })}/>`;
  if (status === "known") {
    return `<skipped${attributes({ message: `known failure: ${message}` })}/>`;
  }
  const tag = status === "error" ? "error" : "failure";
  const body = xml(failureLines(result, painter(false)).join("\n"));
  return `<${tag}${attributes({ message })}>${body}</${tag}>`;
}

function warningOf({ warning }: CommandResult): string {
  return warning ? `<system-err>warning: ${xml(warning)}</system-err>` : "";
}

/** Jenkins splits a class name at its last dot, so `docs/install.md` becomes `docs.install`. Other endings stay, to keep pages apart. */
function classNameOf(path: string): string {
  return path.replace(/\.md$/, "").split("/")
    .filter((part) => part !== "" && part !== ".")
    .map((part) => part.replaceAll(".", "_")).join(".");
}

/** Numbers the repeats of a name: CI systems drop a test whose class and name they have seen. */
function uniqueNamer(): (name: string) => string {
  const counts = new Map<string, number>();
  return function unique(name): string {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : unique(`${name} (${count})`);
  };
}

function suite(file: FileResult, classname: string): string[] {
  const { path, commands, error } = file;
  const unique = uniqueNamer();
  const testCase = (values: Attributes, body: string) => {
    const all = attributes({ classname, file: path, ...values });
    return `    <testcase${all}>${body}</testcase>`;
  };
  const cases = commands.map((result) => {
    // With no line in it, so that an edit above does not make a new test of it.
    const name = unique(headOf(result.command));
    const values = {
      name,
      line: result.line,
      time: seconds(result.durationMs),
    };
    return testCase(values, verdictOf(result) + warningOf(result));
  });
  const fault = `<error${attributes({ message: error ?? "" })}/>`;
  return [
    `  <testsuite${attributes({ name: path, ...totals([file]) })}>`,
    ...error ? [testCase({ name: path }, fault)] : [],
    ...cases,
    "  </testsuite>",
  ];
}

/** A suite for each document, and a test case for each command. */
export function junitReport(files: readonly FileResult[]): string {
  const unique = uniqueNamer();
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: "rehearse", ...totals(files) })}>`,
    ...files.flatMap((file) => suite(file, unique(classNameOf(file.path)))),
    "</testsuites>",
  ].join("\n");
}
