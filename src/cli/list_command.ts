import { groupsOf } from "../app/groups.ts";
import { noticesOf } from "../app/notices.ts";
import type { Project } from "../app/project.ts";
import type { Document } from "../core/read/read.ts";
import { withHints } from "../features/adopt/hints.ts";
import { toJson } from "../report/json.ts";
import {
  listed,
  type ListedCommand,
  type ListedFile,
  listedStart,
  prettyListing,
} from "../report/listing.ts";
import { planFor } from "../core/run/plan.ts";
import { Workspace } from "../core/run/workspace.ts";
import type { Invocation } from "./arguments.ts";
import { explainEmptyRun } from "./empty_run.ts";
import { paintFor, print, printError, printWarning, write } from "./output.ts";

function commandsOf(document: Document): ListedCommand[] {
  const { steps: every, selection, settings } = document;
  const steps = every.filter((_, at) => selection?.needed.has(at) ?? true);
  const workspace = new Workspace(document, "here");
  const started = new Set<string>();
  const idle = new Set(planFor(steps, settings).idle);
  const all = new Set(
    steps.flatMap((step) => [...step.conditions ?? [], step]),
  );
  return [...all].flatMap((step) => {
    if ("title" in step && step.title) return [];
    const reason = idle.has(step)
      ? "no example is read that it could serve"
      : step.skipReason ?? workspace.unmetRequirement(step.scope.requires);
    const adapter = step.adapter;
    if (reason || !adapter || started.has(adapter.name)) {
      return [listed(step, reason)];
    }
    started.add(adapter.name);
    return [...listedStart(adapter, step), listed(step, undefined)];
  });
}

/** Prints what a run would do. Returns the exit status. */
export async function listCommand(
  project: Project,
  invocation: Invocation,
): Promise<number> {
  const { reporter, color } = invocation;
  const files: ListedFile[] = [];
  const documents: Document[] = [];
  // A group holds the earlier chapters too, which would run unnamed.
  for await (const group of groupsOf(project, false)) {
    if (!("documents" in group)) {
      files.push({ ...group, commands: [] });
      printError(group.error ?? "");
      continue;
    }
    for (const document of group.documents) {
      const { path, installers } = document;
      const file = { commands: [], unread: document.unread };
      const { unread } = withHints(file, document, project.layers[0].folder);
      documents.push(document);
      files.push({ path, commands: commandsOf(document), unread, installers });
    }
  }
  if (reporter === "json") {
    const summary = { unread: files.flatMap(({ unread }) => unread).length };
    write(Deno.stdout, `${toJson({ version: 1, summary, files })}\n`);
  } else print(Deno.stdout, prettyListing(files, paintFor(Deno.stdout, color)));
  const notices = await noticesOf(project, documents);
  [...project.notices, ...notices].forEach(printWarning);
  if (files.some(({ error }) => error)) return 2;
  const isEmpty = files.every(({ commands }) => commands.length === 0);
  if (!isEmpty || invocation.switches.has("allow-empty")) return 0;
  explainEmptyRun(files, invocation);
  return 2;
}
