/**
 * Runs a pasted block in the page's own shell, so that its names and jobs stay, and ends it as a
 * file would end: at an `exit` or a fatal error, with its EXIT trap, and leaving no `set -e` behind.
 */
import script from "./pasted.sh" with { type: "text" };
import type {
  Dialogue,
  Protocol,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import { callsIn, shellSyntax } from "./grammar.ts";
import type { ShellDialect } from "./lexer.ts";
import { type ShellNotationOptions, withTestAsCondition } from "./notation.ts";
import { fillScript } from "./prompt_protocol.ts";

export interface PastingOptions extends ShellNotationOptions {
  /** Whether a function may be called `exit`. In sh only an alias can take that name. */
  readonly mayShadowBuiltins?: boolean;
  /** Whether it can report a command that fails in the middle of a script. */
  readonly hasErrorTrap?: boolean;
}

type Command = Omit<Request, "timeoutMs">;

/** The values of `__rehearse_goes_on`. */
const [RAN, DROPPED, EXITED] = [0, 1, 2];

/** A line of what `trap` lists. An action may span lines. */
const TRAP = /^trap -- ([^]*?['\w]) (?:SIG)?([A-Z][A-Z\d]+)$/gm;
/** The lines of `set +o` that undo a script's header, such as `set -euo pipefail`. */
const SCRIPT_OPTION =
  /^set [-+]o (?:no)?(errexit|errtrace|unset|pipefail|verbose|xtrace)$/gm;
const STOPS_AT_ERROR = /\bset\s.*(-\w*e|errexit)/;
const TRACES = /\bset\s.*(-\w*x|xtrace)/;
/** What only an interactive shell says: `[1] 4242` as a job starts, and `[1]+  Done  sleep 1` after it. */
const STARTS_JOB = /(?<![&>|<])&(?![&>])/;
const JOB_STARTED = /^\[\d+\]( \d+)+\n/gm;
const JOB_ENDED = /^\[\d+\] *[-+ ] +(done|exit \d+|terminated|killed)\b.*\n/gim;
const OWN_PATH = /(?<!\\)\$(\{BASH_SOURCE(\[0\])?\}|BASH_SOURCE\b)/g;

/** In a file, `$BASH_SOURCE` is `$0`, which is how a script knows to call its `main`. At a prompt it is empty. */
function withOwnPath(statement: string): string {
  if (statement.includes("<<")) return statement;
  const isQuoted = (at: number) =>
    statement.slice(0, at).replace(/.*\n/g, "").split("'").length % 2 === 0;
  return statement.replace(
    OWN_PATH,
    (text, _name, _index, at) => isQuoted(at) ? text : "${0}",
  );
}

/** `exec PROGRAM` would take the shell's names with it, so it replaces a subshell, and the block exits. */
function withoutExec(statement: string, dialect: ShellDialect): string {
  const [call] = /^\s*exec\s/.test(statement)
    ? callsIn(statement, dialect)
    : [];
  return call?.words.length > 1 && !call.isApart
    ? `trap - EXIT; ( ${statement}\n) && \\:; \\__rehearse_exit`
    : statement;
}

/** The same commands, which `set -x` does not trace. */
function quiet(commands: string): string {
  return `{ ${commands}; } 2>/dev/null`;
}

/** A command with this status, which `set -e` lets pass. */
function returning(status: string): string {
  return quiet(`\\__rehearse_return ${status} && \\:`);
}

function statusOf(reply: Reply): number {
  return "exitCode" in reply ? reply.exitCode : 1;
}

function trapsIn(listing: string): Map<string, string> {
  return new Map(
    [...listing.matchAll(TRAP)].map(([, action, signal]) => [signal, action]),
  );
}

class PastedBlock {
  /** The shell's traps and options, as the block found them. */
  #before = "";
  /** Whether it needs `$_`, which in zsh the braces that hide a command from the trace would empty. */
  readonly #keepsLast: boolean;

  constructor(
    readonly protocol: Protocol,
    readonly options: PastingOptions,
    readonly source: string,
  ) {
    this.#keepsLast = options.dialect === "zsh" && /\$\{?_\b/.test(source);
  }

  /** Whether it sends its output elsewhere for good, as `exec >log` does. */
  get redirects(): boolean {
    return /\bexec\s+[12&]?>/.test(this.source);
  }

  *#tell(...commands: string[]): Dialogue<Reply> {
    const text = commands.filter(Boolean).join("; ");
    return yield* this.protocol.ask({ text, isQuery: true });
  }

  *begin(): Dialogue<void> {
    const { mayShadowBuiltins, hasErrorTrap, dialect, quote } = this.options;
    const functions = fillScript(script.replace(/^#.*\n/gm, ""), {
      EXIT: mayShadowBuiltins ? "builtin exit" : "\\exit",
    });
    const { output } = yield* this.#tell(
      `eval ${quote(functions)}`,
      "__rehearse_block_pid=$$ __rehearse_status=0 __rehearse_last=$0",
      "__rehearse_trace=+x",
      this.redirects ? "exec 7>&1 8>&2" : "",
      "trap; set +o",
      mayShadowBuiltins
        ? 'exit() { \\__rehearse_exit "$@"; }'
        : "alias exit=__rehearse_exit",
    );
    this.#before = output;
    // Without an ERR trap of ours, `set -e` ends the shell, and so every later block.
    const isFree = !/\bERR\b/.test(this.source + output);
    if (hasErrorTrap && isFree && STOPS_AT_ERROR.test(this.source)) {
      yield* this.#tell(
        dialect === "bash" ? "set -o errtrace" : "",
        `trap ${quote(quiet('__rehearse_on_error "$?"'))} ERR`,
      );
    }
  }

  *run(command: Command): Dialogue<Reply> {
    const { dialect, quote } = this.options;
    if (shellSyntax(command.text, dialect).kind === "open") {
      return yield* this.protocol.ask(command);
    }
    // The statement gets the $?, the $_ and the trace of the one above it.
    const before = 'set "$__rehearse_trace"; \\__rehearse_return ' +
      '"$__rehearse_status" "$__rehearse_last" && \\: "$__rehearse_last"';
    const after = '\\__rehearse_ran "$?" "${_-}" "$-"; set +x';
    const statement = `{ ${quiet(before)}; ${
      withTestAsCondition(withoutExec(withOwnPath(command.text), dialect))
    }\n${this.#keepsLast ? after : quiet(after)}; }`;
    // eval keeps the statement from history expansion.
    const answer = yield* this.protocol.ask({
      ...command,
      text: `__rehearse_goes_on=${DROPPED}; eval ${quote(statement)} ; ${
        returning('"$(($? ? $? : __rehearse_status))"')
      }`,
    });
    const output = STARTS_JOB.test(command.text)
      ? answer.output.replace(JOB_STARTED, "")
      : answer.output;
    const reply = { ...answer, output: output.replace(JOB_ENDED, "") };
    // Under `set -x`, bash marks the eval above with one more plus sign.
    if (dialect === "bash" && TRACES.test(this.source)) {
      reply.output = reply.output.replace(/^\+(?=\++ )/gm, "");
    }
    if (statusOf(reply) === 0) return reply;
    const state = statusOf(yield* this.#tell(returning("$__rehearse_goes_on")));
    if (state === RAN) return reply;
    if (state !== EXITED) return { ...reply, endsBlock: true };
    return {
      ...reply,
      // The shell answers an interrupt with a line break.
      output: reply.output.replace(/(?<=^|\n)\n$/, ""),
      exitCode: statusOf(yield* this.#tell(returning("$__rehearse_status"))),
      endsBlock: true,
    };
  }

  /** Runs the block's EXIT trap, adding to the last statement's reply, and undoes what a file would take with it. */
  *end(last: Reply, { splitsErrors }: Command): Dialogue<Reply> {
    const { output } = yield* this.#tell(
      quiet("set +x"),
      `__rehearse_status=${statusOf(last)}`,
      this.redirects ? "exec >&7 2>&8 7>&- 8>&-" : "",
      "trap",
    );
    const [before, after] = [trapsIn(this.#before), trapsIn(output)];
    const own = [...after].filter(([name, action]) =>
      before.get(name) !== action
    );
    const restored = own.map(([name]) =>
      `trap -- ${before.get(name) ?? "-"} ${name}`
    );
    let reply = last;
    const [, action] = own.find(([name]) => name === "EXIT") ?? [];
    if (action) {
      yield* this.#tell("trap - EXIT");
      const trap = yield* this.run({ text: `eval ${action}`, splitsErrors });
      reply = {
        ...last,
        ...trap.endsBlock && trap,
        output: last.output + trap.output,
        errors: (last.errors ?? "") + (trap.errors ?? "") || undefined,
      };
    }
    yield* this.#tell(
      this.options.mayShadowBuiltins ? "unset -f exit" : "unalias exit",
      "__rehearse_block_pid=''",
      restored.length > 0
        ? `eval ${this.options.quote(restored.join(";"))}`
        : "",
      ...this.#before.match(SCRIPT_OPTION) ?? [],
      returning(`${statusOf(reply)}`),
    );
    return reply;
  }
}

/** Gives a shell's protocol, on pipes or on a terminal, its way with pasted blocks. */
export function withPastedBlocks(
  protocol: Protocol,
  options: PastingOptions,
): Protocol {
  let block: PastedBlock | undefined;
  return {
    ...protocol,
    *ask(command) {
      const { pasted, mode } = command;
      if (!pasted) return yield* protocol.ask(command);
      let reply: Reply = { output: "", exitCode: 0 };
      if (mode !== "end") {
        if (!block) {
          block = new PastedBlock(protocol, options, pasted.source);
          yield* block.begin();
        }
        reply = yield* block.run(command);
        if (!pasted.isLast && !reply.endsBlock) return reply;
      }
      const ended = block;
      block = undefined;
      return ended ? yield* ended.end(reply, command) : reply;
    },
  };
}
