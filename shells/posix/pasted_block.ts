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
import { evalOf, withTestAsCondition } from "./notation.ts";
import { fillScript } from "./prompt_protocol.ts";

type Command = Omit<Request, "timeoutMs">;

/** The values of `__rehearse_goes_on`. */
const [RAN, DROPPED, EXITED] = [0, 1, 2];

/** With these around it, a statement gets the `$?`, the `$_` and the trace of the one above it. */
const RESUME = 'set "$__rehearse_trace"; \\__rehearse_return ' +
  '"$__rehearse_status" "$__rehearse_last" && \\: "$__rehearse_last"';
const SUSPEND = '\\__rehearse_ran "$?" "${_-}" "$-"; set +x';

const LISTING = "trap; set +o";
/** A line of what `trap` lists. An action may span lines. */
const TRAP = /^trap -- ([^]*?['\w]) (?:SIG)?([A-Z][A-Z\d]+)$/gm;
/** The lines of `set +o` that undo a script's header, such as `set -euo pipefail`. */
const SCRIPT_OPTION =
  /^set [-+]o (?:no)?(errexit|errtrace|unset|pipefail|verbose|xtrace)$/gm;
const STOPS_AT_ERROR = /\bset\s.*(-\w*e|errexit)/;
const TRACES = /\bset\s.*(-\w*x|xtrace)/;
/** As `exec >log`, which sends the output elsewhere for good. */
const REDIRECTS = /\bexec\s+[12&]?>/;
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

/** Gives a shell's protocol, on pipes or on a terminal, its way with pasted blocks. */
export function withPastedBlocks(
  protocol: Protocol,
  dialect: ShellDialect,
): Protocol {
  // In sh, only an alias can take the name `exit`.
  const [shadowExit, realExit, restoreExit] = dialect === "sh"
    ? ["alias exit=__rehearse_exit", "\\exit", "unalias exit"]
    : ['exit() { \\__rehearse_exit "$@"; }', "builtin exit", "unset -f exit"];
  // History knows our own lines by their first word.
  const enter = `__rehearse_block_pid=$$; ${shadowExit}`;
  const leave = `${restoreExit}; __rehearse_block_pid=''`;
  /** Sent only with the first block, since an interactive shell reads a byte at a time. */
  let functions = evalOf(
    fillScript(script.replace(/^#.*\n/gm, ""), { EXIT: realExit }),
    dialect,
  );
  /** The traps and options outside blocks. The listing holds until a command may have changed them. */
  let outside: string | undefined;
  /** The text of the block that is running. */
  let running: string | undefined;

  function tell(...commands: (string | false)[]): Dialogue<Reply> {
    const text = commands.filter(Boolean).join("; ");
    return protocol.ask({ text, isQuery: true });
  }

  /** Prepares for a block, and returns what to send before its first statement. */
  function* begin(source: string): Dialogue<string> {
    outside ??= (yield* tell(functions, LISTING)).output;
    [functions, running] = ["", source];
    // Without an ERR trap of ours, `set -e` ends the shell, and so every later block.
    const catchesErrors = dialect !== "sh" && STOPS_AT_ERROR.test(source) &&
      !/\bERR\b/.test(source + outside);
    if (catchesErrors) {
      yield* tell(
        dialect === "bash" && "set -o errtrace",
        `trap '${quiet('__rehearse_on_error "$?"')}' ERR`,
      );
    }
    if (REDIRECTS.test(source)) yield* tell("exec 7>&1 8>&2");
    return `${enter}; \\__rehearse_ran 0 "$0" ''; `;
  }

  function* run(
    command: Command,
    source: string,
    opening = "",
  ): Dialogue<Reply> {
    const { text } = command;
    // In zsh, the braces that hide a command from the trace would empty `$_`.
    const keepsLast = dialect === "zsh" && /\$\{?_\b/.test(source);
    const statement = `{ ${quiet(RESUME)}; ${
      withTestAsCondition(withoutExec(withOwnPath(text), dialect))
    }\n${keepsLast ? SUSPEND : quiet(SUSPEND)}; }`;
    const reply = yield* protocol.ask({
      ...command,
      text: `${opening}__rehearse_goes_on=${DROPPED}; ${
        evalOf(statement, dialect)
      } ; ${returning('"$(($? ? $? : __rehearse_status))"')}`,
    });
    let output = reply.output.replace(JOB_ENDED, "");
    if (STARTS_JOB.test(text)) output = output.replace(JOB_STARTED, "");
    // Under `set -x`, bash marks the eval above with one more plus sign.
    if (dialect === "bash" && TRACES.test(source)) {
      output = output.replace(/^\+(?=\++ )/gm, "");
    }
    const state = statusOf(reply) === 0
      ? RAN
      : statusOf(yield* tell(returning("$__rehearse_goes_on")));
    if (state === RAN) return { ...reply, output };
    if (state !== EXITED) return { ...reply, output, endsBlock: true };
    return {
      ...reply,
      // The shell answers an interrupt with a line break.
      output: output.replace(/(?<=^|\n)\n$/, ""),
      exitCode: statusOf(yield* tell(returning("$__rehearse_status"))),
      endsBlock: true,
    };
  }

  /** Runs the block's EXIT trap, adding to the last statement's reply, and undoes what a file would take with it. */
  function* end(
    source: string,
    last: Reply,
    { splitsErrors }: Command,
  ): Dialogue<Reply> {
    const before = outside ?? "";
    outside = running = undefined;
    const { output } = yield* tell(
      quiet("set +x"),
      leave,
      REDIRECTS.test(source) && "exec >&7 2>&8 7>&- 8>&-",
      LISTING,
      returning(`${statusOf(last)}`),
    );
    if (output === before) {
      outside = before;
      return last;
    }
    const [earlier, own] = [trapsIn(before), trapsIn(output)];
    const restored = [...own.keys()]
      .filter((name) => own.get(name) !== earlier.get(name))
      .map((name) => `trap -- ${earlier.get(name) ?? "-"} ${name}`);
    let reply = last;
    if (own.has("EXIT") && own.get("EXIT") !== earlier.get("EXIT")) {
      yield* tell("trap - EXIT", enter, `__rehearse_status=${statusOf(last)}`);
      const trap = yield* run(
        { text: `eval ${own.get("EXIT")}`, splitsErrors },
        source,
      );
      yield* tell(leave);
      reply = {
        ...last,
        ...trap.endsBlock && trap,
        output: last.output + trap.output,
        errors: (last.errors ?? "") + (trap.errors ?? "") || undefined,
      };
    }
    yield* tell(
      evalOf(restored.join(";"), dialect),
      ...before.match(SCRIPT_OPTION) ?? [],
      returning(`${statusOf(reply)}`),
    );
    return reply;
  }

  return {
    ...protocol,
    *ask(command) {
      const { text, pasted, mode } = command;
      if (!pasted) {
        // rehearse's own queries may come in the middle of a block, and change nothing.
        if (!running) outside = undefined;
        return yield* protocol.ask(command);
      }
      let reply: Reply = { output: "", exitCode: 0 };
      if (mode !== "end") {
        if (shellSyntax(text, dialect).kind === "open") {
          reply = yield* protocol.ask(command);
        } else {
          const opening = running ? "" : yield* begin(pasted.source);
          reply = yield* run(command, pasted.source, opening);
        }
        if (!pasted.isLast && !reply.endsBlock) return reply;
      }
      return running ? yield* end(running, reply, command) : reply;
    },
  };
}
