import type { ResolvedAdapter } from "../core/adapter/adapter.ts";
import type { FileReport, Unread } from "../core/model/report_data.ts";
import { adapterNameOf, type Step } from "../core/read/steps.ts";
import { type Risk, risksIn, risksOf } from "../guess/risks.ts";
import { oneLine, type Paint, plural, printable } from "./text.ts";

/** Something that a run would do, or skip. */
export interface ListedCommand {
  readonly line: number;
  readonly adapter: string;
  readonly kind: Step["kind"] | "start";
  readonly command: string;
  readonly risks: readonly string[];
  /** The places of the rules that acted on its block. */
  readonly rules?: readonly string[];
  /** Why it would be skipped. */
  readonly reason?: string;
}

export interface ListedFile extends Omit<FileReport, "commands"> {
  readonly commands: readonly ListedCommand[];
  /** The blocks that are not read, and do not count because they only install software. */
  readonly installers?: readonly Unread[];
}

const SCRIPTS = ["start", "setup", "teardown", "if", "unless"];

function kindsOf(risks: readonly Risk[]): string[] {
  return [...new Set(risks.map(({ kind }) => kind))];
}

export function listed(step: Step, reason: string | undefined): ListedCommand {
  const text = step.text.trimEnd();
  const command = step.kind === "file"
    ? step.path
    : step.kind === "run"
    ? `${step.command.join(" ")} FILE, which holds:\n${text}`
    : text;
  return {
    line: step.line,
    adapter: adapterNameOf(step),
    kind: step.kind,
    ...step.scope.rules.length > 0 && { rules: step.scope.rules },
    command,
    risks: kindsOf(risksOf(step)),
    ...(reason && { reason }),
  };
}

/** What options add to the start of an interpreter: a page's front matter can run code this way too. */
export function listedStart(
  { name, command, init, isShell }: ResolvedAdapter,
  { line, scope: { settings } }: Step,
): ListedCommand[] {
  const own = settings.adapters[name];
  // A built-in adapter is changed only if the option `shell` names a path.
  const byPath = command[0].includes("/") ? command : [];
  const start = own
    ? [command.join(" "), init, own.send, own.sentinel, own.status]
    : byPath;
  const scripts = [
    ["start", start.filter(Boolean).join("\n")],
    ["setup", settings.setup[name]],
  ] as const;
  return scripts.filter(([, text]) => text).map(([kind, text]) => ({
    line,
    adapter: name,
    kind,
    command: text.trimEnd(),
    risks: kindsOf(risksIn(text, isShell || kind === "start")),
  }));
}

function row(entry: ListedCommand | Unread, paint: Paint): string {
  if ("tag" in entry) {
    return `${paint("yellow", "[not read]")} ${oneLine(entry.reason)}`;
  }
  const { adapter, kind, command, risks, rules, reason } = entry;
  const label = SCRIPTS.includes(kind) ? `${kind}:${adapter}` : adapter;
  const origin = rules?.map((rule) => `rule at ${oneLine(rule)}`).join(", ");
  const mark = reason
    ? paint("yellow", `[skipped: ${oneLine(reason)}] `)
    : risks.length > 0 && paint("red", `[${risks.join(", ")}] `);
  return [
    `${paint("dim", `${oneLine(label)}>`)} `,
    origin && paint("dim", `(${origin}) `),
    mark,
    printable(command).replaceAll("\n", "\n    | "),
  ].filter(Boolean).join("");
}

export function prettyListing(
  files: readonly ListedFile[],
  paint: Paint,
): string[] {
  const all = files.flatMap(({ commands }) => commands);
  const running = all.filter(({ reason }) => !reason);
  const risky = running.filter(({ risks }) => risks.length > 0);
  return [
    ...files.flatMap(({ path, commands, unread, installers = [] }) =>
      [...commands, ...unread, ...installers].sort((a, b) => a.line - b.line)
        .map((entry) => `${oneLine(path)}:${entry.line}: ${row(entry, paint)}`)
    ),
    `${running.length} to run (${risky.length} marked), ${
      all.length - running.length
    } to skip, in ${plural(files.length, "file")}; nothing was run`,
  ];
}
