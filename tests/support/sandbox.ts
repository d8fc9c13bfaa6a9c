import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { BINARY, DENO, ROOT } from "../../scripts/shell.ts";

export { BINARY, ROOT };

const underTest = Deno.env.get("REHEARSE_UNDER_TEST");
/** The command under test: the source, unless the variable names a binary. */
export const REHEARSE = underTest ? [underTest] : [
  DENO,
  "run",
  "-qA",
  "--config",
  join(ROOT, "deno.json"),
  join(ROOT, "src/main.ts"),
];

/** A file that a page makes or removes can be seen only under this flag. In a copy, a test that looks for it could not fail. */
export const HERE = "--workdir=here";

/** A run that takes longer has hung. */
const HANG_MS = 120_000;

/** A temporary folder of files, and the commands run in it. */
export class Sandbox {
  #root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "rt-" }));
  folder = join(this.#root, "work");
  /** The TMPDIR of its commands. */
  temp = join(this.#root, "tmp");

  constructor(files = {}) {
    // The server's user must be able to reach the temporary folder.
    Deno.chmodSync(this.#root, 0o755);
    Deno.mkdirSync(this.folder);
    Deno.mkdirSync(this.temp);
    for (const [name, content] of Object.entries(files)) {
      this.write(name, content);
    }
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, content) {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    const bytes = typeof content === "string"
      ? new TextEncoder().encode(content)
      : content;
    Deno.writeFileSync(this.path(name), bytes);
  }

  read(name) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
      Deno.readFileSync(this.path(name)),
    );
  }

  has(name) {
    return [...Deno.readDirSync(dirname(this.path(name)))].some((entry) =>
      entry.name === name.split("/").at(-1)
    );
  }

  /** What its commands have left in their TMPDIR. */
  leftovers() {
    return [...Deno.readDirSync(this.temp)];
  }

  spawn([program, ...args], { env = {}, cwd = ".", ...options } = {}) {
    return new Deno.Command(program, {
      args,
      cwd: this.path(cwd),
      env: {
        TMPDIR: this.temp,
        GITHUB_ACTIONS: "",
        GITHUB_WORKSPACE: "",
        GITHUB_STEP_SUMMARY: "",
        ...env,
      },
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      ...options,
    }).spawn();
  }

  exec(argv, { hangMs, ...options } = {}) {
    return finished(this.spawn(argv, options), hangMs);
  }

  /** Runs a shell script that must succeed, and returns its output. */
  async sh(script, options) {
    const { code, stdout, stderr } = await this.exec(
      ["/bin/sh", "-ec", script],
      options,
    );
    assert.equal(code, 0, `${script}\n${stdout}${stderr}`);
    return stdout;
  }

  run(args = [], options) {
    return this.exec([...REHEARSE, ...args], options);
  }

  /** Runs with the JSON reporter. */
  async check(args = [], options) {
    const result = await this.run(["--reporter", "json", ...args], options);
    assert.match(result.stdout, /^\{/, result.stderr);
    const report = JSON.parse(result.stdout);
    const commands = report.files.flatMap((file) => file.commands);
    return {
      ...result,
      ...report,
      commands,
      statuses: commands.map(({ status }) => status).join(" "),
    };
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.#root, { recursive: true });
  }
}

export async function finished(child, hangMs = HANG_MS) {
  const timer = setTimeout(() => child.kill("SIGKILL"), hangMs);
  const { code, stdout, stderr } = await child.output();
  clearTimeout(timer);
  const decoder = new TextDecoder();
  return {
    code,
    stdout: decoder.decode(stdout),
    stderr: decoder.decode(stderr),
  };
}

/** Checks one page, saved as README.md beside any other files. */
export async function checkPage(page, args = [], files = {}) {
  using box = new Sandbox({ "README.md": page, ...files });
  return { ...await box.check(args), page: box.read("README.md") };
}

export function assertPasses({ code, stdout, stderr, summary }) {
  assert.equal(code, 0, stdout + stderr);
  assert.ok(summary.passed > 0 && summary.skipped === 0, stdout);
}

export function fence(tag, ...lines) {
  return ["```" + tag, ...lines, "```", ""].join("\n");
}

export function shell(...lines) {
  return fence("console", ...lines);
}

export function directive(text) {
  return `<!-- rehearse: ${text} -->\n`;
}
