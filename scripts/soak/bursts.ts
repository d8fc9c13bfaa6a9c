/** 100,000 commands with bursty output, across five adapters. */
import { join } from "node:path";
import type { Report } from "../../mod.ts";
import { BINARY, fail } from "../shell.ts";

const COMMANDS_PER_PAGE = 10_000;
const GIVE_UP_MS = 30 * 60_000;

/** Writes a command that prints `count` lines, each of which names the command. */
type Printer = (id: string, count: number) => string;

const shell: Printer = (id, count) =>
  count === 1
    ? `$ printf %s ${id}-1`
    : count < 10
    ? `$ for n in $(seq ${count}); do\n> echo ${id}-$n >&$((n % 2 + 1)); done`
    : `$ seq -f ${id}-%g ${count}`;
const python: Printer = (id, count) =>
  `>>> print(*(f"${id}-{n + 1}" for n in range(${count})), sep="\\n")`;
const psql: Printer = (id, count) =>
  `postgres=# COPY (SELECT '${id}-' || generate_series(1, ${count})) TO STDOUT;`;

const PAGES: readonly (readonly [shell: string, Printer])[] = [
  ...["bash", "bash", "bash", "bash", "zsh", "zsh", "sh"].map((name) =>
    [name, shell] as const
  ),
  ["bash", python],
  ["bash", python],
  ["bash", psql],
];

/** Every line is spelled out, so that one in the wrong place fails two commands. */
function page(name: string, printer: Printer): string {
  const commands = Array.from({ length: COMMANDS_PER_PAGE }, (_, n) => {
    const count = n % 499 === 0
      ? 12_000
      : n % 53 === 0
      ? 300
      : n % 7 === 0
      ? 5
      : 1;
    const output = Array.from(
      { length: count },
      (_, line) => `c${n}-${line + 1}\n`,
    );
    return `${printer(`c${n}`, count)}\n${output.join("")}`;
  });
  return `<!-- rehearse: shell=${name} match=exact -->\n\`\`\`\n${
    commands.join("")
  }\`\`\`\n`;
}

export async function bursts(): Promise<string> {
  const folder = Deno.makeTempDirSync({ prefix: "rehearse-soak-" });
  PAGES.forEach(([name, printer], at) =>
    Deno.writeTextFileSync(join(folder, `${at}.md`), page(name, printer))
  );
  const { stdout, success } = await new Deno.Command(BINARY, {
    args: ["--workdir", "temp", "--reporter", "json", "."],
    cwd: folder,
    stderr: "inherit",
    signal: AbortSignal.timeout(GIVE_UP_MS),
  }).output();
  if (!success) fail(`the soak failed; its pages are in ${folder}`);
  Deno.removeSync(folder, { recursive: true });
  const { summary }: Report = JSON.parse(new TextDecoder().decode(stdout));
  if (summary.passed !== PAGES.length * COMMANDS_PER_PAGE) {
    fail("some commands did not run");
  }
  return `${summary.passed} commands passed`;
}
