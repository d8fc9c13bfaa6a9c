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
  readonly openedIn: CodeBlock;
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
    if (isolatedPartOf(scope) !== this.#part) this.#guests.clear();
    this.#part = isolatedPartOf(scope);
    const guest = this.#guests.get(scope.session);
    const opening = findOpening(block, scope);
    const resumed = guest && this.#resumption(block, guest, opening, scope);
    if (!guest || !resumed) return opening && this.#from(block, opening, scope);
    const isOwn = (line: string) =>
      !guest.sharesPrompt && resumed.prompt.test(`${line} `);
    const rest = block.lines.map((line, at) =>
      at > resumed.start && !isOwn(line) ? line : ""
    );
    const shell = findOpening({ ...block, language: "console", lines: rest }, {
      ...scope,
      adapters: new Map(),
    });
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

  /** A REPL that a skipped block would open takes no later block: those are read as if it were not there. */
  forgetGuestOf(block: CodeBlock): void {
    for (const [session, { openedIn }] of this.#guests) {
      if (openedIn === block) this.#guests.delete(session);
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
    const adapters = new Map([[adapter.name, { ...adapter, isOptIn: false }]]);
    const start = isPlain
      ? 0
      : findOpening(block, { ...scope, adapters })?.start;
    return start === undefined
      ? undefined
      : openingAmong(block, [start], adapter);
  }

  #from(block: CodeBlock, opening: Opening, scope: BlockContext): Step[] {
    const steps = readCommands(block, opening, scope);
    const shell = opening.adapter.semantics?.shell;
    // On a terminal the page's lines are typed at the program itself.
    if (
      !shell || scope.settings.terminal || scope.settings.match === "ignore"
    ) return steps;
    const guests = [...scope.adapters.values()].filter((each) =>
      each.handOver || each["started-by"]
    );
    return steps.flatMap((step) => {
      this.#guests.delete(scope.session);
      return this.#handOver(step, guests, scope) ?? step;
    });
  }

  #handOver(
    step: CommandStep,
    adapters: readonly ResolvedAdapter[],
    scope: BlockContext,
  ): Step[] | undefined {
    const { text, line, adapter, expected, slot } = step;
    // Parsing every command would slow a long page, so the prompt is looked for first.
    const isShown = (each: ResolvedAdapter) =>
      openingAmong(slot.block, slot.places, each);
    if (!adapters.some(isShown)) return undefined;
    const call = adapter.semantics?.shell?.plainCall(text);
    const guest = call &&
      adapters.find((each) => isOpenedBy(each, text, call));
    const opening = guest && openingAmong(slot.block, slot.places, guest);
    if (!call || !guest || !opening) return undefined;
    const session = guestSessionAt(line);
    const sharesPrompt =
      openingAmong(slot.block, [step.opening?.start ?? 0], guest) !== undefined;
    const limit = slot.places[slot.places.length - 1] + 1;
    const places = guest.handOver?.runsScript?.(call.words)
      ? slot.places.filter((at) => at < opening.start)
      : undefined;
    return [
      {
        ...step,
        handOver: { guest, guestSession: session, call },
        rules: places
          ? startupRules(scope, guest)
          : { ...step.rules, match: "ignore" },
        expected: expected.slice(0, places?.length ?? 0),
        slot: { ...slot, places: places ?? [] },
        opening: undefined,
        isLastInBlock: false,
      },
      ...this.#inGuest(
        slot.block,
        opening,
        { adapter: guest, session, openedIn: slot.block, sharesPrompt },
        scope,
        limit,
      ),
    ];
  }

  #inGuest(
    block: CodeBlock,
    opening: Opening,
    guest: Guest,
    scope: BlockContext,
    limit?: number,
  ): Step[] {
    const steps = readCommands(block, opening, {
      ...scope,
      session: guest.session,
    }, limit);
    const last = steps.at(-1)?.text ?? "";
    if (END_OF_INPUT.test(last) || guest.adapter.notation.isExit(last)) {
      this.#guests.delete(scope.session);
    } else this.#guests.set(scope.session, guest);
    return steps.filter(({ text }) => !END_OF_INPUT.test(text));
  }
}
