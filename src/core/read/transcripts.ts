import { CONSOLE_TAG, SHELL_TAG } from "../../../shells/index.ts";
import type { PlainCall, ResolvedAdapter } from "../adapter/adapter.ts";
import { adapterNamed } from "../config/adapters.ts";
import type { MatchRules } from "../match/compare.ts";
import { type Key, OPTIONAL, type Tolerance } from "../match/tolerance.ts";
import { search } from "../match/user_pattern.ts";
import type { CodeBlock } from "../model/blocks.ts";
import { RehearseError } from "../model/errors.ts";
import { readCommands, rulesFor } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { pasteAdapterFor } from "./paste_adapter.ts";
import { findOpening, openingAmong } from "./prompts.ts";
import {
  type CommandStep,
  type Draft,
  guestSessionAt,
  isolatedPartOf,
  type Opening,
  type Step,
} from "./steps.ts";

export let pasteReader: typeof import("./paste.ts") | undefined;

/** Until this has been awaited, reading a pasted block throws a `RehearseError`. */
export async function loadPasteReader(): Promise<void> {
  pasteReader ??= await import("./paste.ts");
}

/** A REPL that a shell command has opened, and that no later line has closed. */
interface Guest {
  readonly adapter: ResolvedAdapter;
  readonly session: string;
  /** Whether its prompt fits that shell command too. If not, it wins over any shell's, as Tcl's `%` does. */
  readonly sharesPrompt: boolean;
}

/** What a page shows where its author pressed Ctrl-D. */
const END_OF_INPUT = /^\^D$/;

function isOpenedBy(
  adapter: ResolvedAdapter,
  text: string,
  { words }: PlainCall,
): boolean {
  const pattern = adapter["started-by"];
  return pattern
    ? search(new RegExp(pattern), text, "started-by") !== null
    : adapter.handOver?.opens(words) ?? false;
}

/** How to match what a REPL prints before its first prompt, less its banner. */
function startupRules(scope: BlockContext, guest: ResolvedAdapter): MatchRules {
  const rules = rulesFor(scope, guest);
  const withoutBanner = (side: readonly Key[]) =>
    side.map((key) =>
      typeof key === "string" && guest.handOver?.banner?.test(key)
        ? OPTIONAL
        : key
    );
  const keys: Tolerance["keys"] = (lines, ...rest) => {
    const { expected, actual } = rules.tolerance.keys?.(lines, ...rest) ??
      lines;
    return { expected: withoutBanner(expected), actual: withoutBanner(actual) };
  };
  return { ...rules, tolerance: { ...rules.tolerance, keys } };
}

/** Reads a document's examples in order, following each hand-over from a shell to a REPL and back. */
export class Transcripts {
  /** By the session of the shell that opened it. */
  readonly #guests = new Map<string, Guest>();
  #part = 0;

  /** The commands of a block; undefined if it has no known prompt. */
  read(block: CodeBlock, scope: BlockContext): Step[] | undefined {
    const part = isolatedPartOf(scope);
    if (part !== this.#part && this.#guests.size > 0) this.#guests.clear();
    this.#part = part;
    const guest = this.#guests.get(scope.session);
    const opening = findOpening(block, scope);
    const resumed = guest && this.#resumption(block, guest, opening, scope);
    if (!guest || !resumed) return opening && this.#from(block, opening, scope);
    const isOwn = (line: string) =>
      !guest.sharesPrompt && resumed.prompt.test(`${line} `);
    const lines = block.lines.map((line, at) =>
      at > resumed.start && !isOwn(line) ? line : ""
    );
    const shell = findOpening(
      { ...block, language: "console", lines },
      scope,
      [],
    );
    return [
      ...this.#inGuest(block, resumed, guest, scope, shell?.start),
      ...shell ? this.#from(block, shell, scope) : [],
    ];
  }

  /** The same for a block with no prompts; undefined if no interpreter takes it. */
  paste(
    block: CodeBlock,
    name: string | true,
    scope: BlockContext,
  ): Step[] | undefined {
    const guest = this.#guests.get(scope.session);
    const adapter = name !== true
      ? adapterNamed(name, scope.adapters, scope.entry.place)
      : guest?.adapter.tags?.test(block.language)
      ? guest.adapter
      : pasteAdapterFor(block.language, scope);
    if (adapter?.isShell) this.#guests.delete(scope.session);
    const session = guest && guest.adapter === adapter
      ? guest.session
      : scope.session;
    if (!pasteReader) throw new RehearseError("paste's reader is not loaded");
    return adapter &&
      pasteReader.readPasted(block, adapter, { ...scope, session });
  }

  /** A REPL that a skipped command would open takes no later block: those are read as if it were not there. */
  forgetSkipped(steps: readonly Step[]): void {
    for (const [host, { session }] of this.#guests) {
      const opener = steps.find(({ line }) => guestSessionAt(line) === session);
      if (opener?.skipReason) this.#guests.delete(host);
    }
  }

  /** Where a later block goes on in the guest, if it does. */
  #resumption(
    block: CodeBlock,
    { adapter, sharesPrompt }: Guest,
    usual: Opening | undefined,
    scope: BlockContext,
  ): Opening | undefined {
    if (usual?.adapter.isShell && !sharesPrompt) {
      return openingAmong(block, [usual.start], adapter);
    }
    if (usual) return usual.adapter === adapter ? usual : undefined;
    // Elsewhere a prompt such as "> " may need its own tag; here a plain one will do.
    const isPlain = block.language === "" || CONSOLE_TAG.test(block.language) ||
      SHELL_TAG.test(block.language);
    const start = isPlain ? 0 : findOpening(block, scope, [adapter])?.start;
    return openingAmong(block, start === undefined ? [] : [start], adapter);
  }

  #from(block: CodeBlock, opening: Opening, scope: BlockContext): Step[] {
    const steps = readCommands(block, opening, scope);
    const { terminal, match } = scope.settings;
    // On a terminal the page's lines are typed at the program itself.
    if (!opening.adapter.semantics?.shell || terminal || match === "ignore") {
      return steps;
    }
    const guests = [...scope.adapters.values()].filter((each) =>
      each.handOver || each["started-by"]
    );
    if (guests.length === 0) return steps;
    return steps.flatMap((step) => {
      this.#guests.delete(scope.session);
      return [step, ...this.#handOver(step, guests, scope)];
    });
  }

  /** If the shell command opens a REPL whose prompt its output shows, that output becomes the REPL's commands. */
  #handOver(
    step: Draft<CommandStep>,
    adapters: readonly ResolvedAdapter[],
    scope: BlockContext,
  ): Step[] {
    const { text, line, slot: { block, places, inputEnd } } = step;
    // Parsing every command would slow a long page, so the prompt is looked for first.
    const call = adapters.some((each) => openingAmong(block, places, each)) &&
      step.adapter.semantics?.shell?.plainCall(text);
    const adapter = call &&
      adapters.find((each) => isOpenedBy(each, text, call));
    const opening = adapter && openingAmong(block, places, adapter);
    if (!opening) return [];
    const session = guestSessionAt(line);
    const sharesPrompt = !!openingAmong(
      block,
      [step.opening?.start ?? 0],
      adapter,
    );
    const runsScript = adapter.handOver?.runsScript?.(call.words);
    const own = places.filter((at) => runsScript && at < opening.start);
    step.handOver = { guest: adapter, guestSession: session, call };
    step.rules = runsScript
      ? startupRules(scope, adapter)
      : { ...step.rules, match: "ignore" };
    step.expected = step.expected.slice(0, own.length);
    step.slot = { block, places: own, inputEnd };
    step.opening = undefined;
    step.isLastInBlock = false;
    const guest = { adapter, session, sharesPrompt };
    return this.#inGuest(
      block,
      opening,
      guest,
      scope,
      places[places.length - 1] + 1,
    );
  }

  #inGuest(
    block: CodeBlock,
    opening: Opening,
    guest: Guest,
    scope: BlockContext,
    limit?: number,
  ): Step[] {
    const { session } = guest;
    const steps = readCommands(block, opening, { ...scope, session }, limit);
    const last = steps.at(-1)?.text ?? "";
    if (END_OF_INPUT.test(last) || guest.adapter.notation.isExit(last)) {
      this.#guests.delete(scope.session);
    } else this.#guests.set(scope.session, guest);
    return steps.filter(({ text }) => !END_OF_INPUT.test(text));
  }
}
