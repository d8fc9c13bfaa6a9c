/** Contests of rehearse with a feature against rehearse without it. */
import { ADOPT_AFRESH, PROGRAM, rehearse } from "./measure.ts";
import {
  type Contest,
  documents,
  readme,
  times,
  type Workload,
} from "./workloads.ts";

export const DOCUMENTS = 20;

function withFlag(
  flag: string,
  { files, counts }: Workload,
  peerName: string,
): Contest {
  const plain = { files, counts };
  return {
    ...plain,
    args: [flag, "."],
    peerName,
    peer: rehearse({ ...plain, args: ["."] }),
  };
}

export const terminal = (): Contest =>
  withFlag("--terminal", readme(), "pipes");

export const REPL_COMMANDS = 100;

/** Lua through an adapter with no sentinel, against a page of one command. */
export function repl(): Contest {
  const page = (count: number) =>
    `\`\`\`lua\n${
      times(count, (n) => `> ${n} + 1\n${n + 1}\n`).join("")
    }\`\`\`\n`;
  const files = {
    "rehearse.yaml":
      "adapters: { lua: { command: [lua], prompt: '>', languages: [lua] } }",
    "long.md": page(REPL_COMMANDS),
    "short.md": page(1),
  };
  const workload = { files, counts: { passed: REPL_COMMANDS } };
  return {
    ...workload,
    args: ["long.md"],
    peerName: "one command",
    peer: rehearse({ ...workload, args: ["short.md"] }),
  };
}

/** With one job, so that no document's cost hides behind another's. */
export function sandbox(): Contest {
  const contest = withFlag("--sandbox", documents(DOCUMENTS), "no sandbox");
  return {
    ...contest,
    ours: [...rehearse(contest), "--jobs=1"],
    peer: [...contest.peer, "--jobs=1"],
  };
}

/** One-line pages in one folder, each of which writes a file. */
function pages(count: number): Record<string, string> {
  return Object.fromEntries(times(count, (n) => [
    `docs/page${n}.md`,
    `\`\`\`console\n$ echo ${n} >made; echo ${n}\n${n}\n\`\`\`\n`,
  ]));
}

export function copyOfManyPages(): Contest {
  const workload = { files: pages(1000), counts: { passed: 1000 } };
  return {
    ...workload,
    args: ["--workdir=copy", "docs"],
    peerName: "in place",
    peer: rehearse({ ...workload, args: ["--workdir=here", "docs"] }),
  };
}

export function copyOfManyFiles(): Contest {
  const packages = times(
    20_000,
    (n) => [`node_modules/p${n % 1000}/f${n}.js`, "x".repeat(500)],
  );
  const workload = {
    files: { ...pages(10), ...Object.fromEntries(packages) },
    counts: { passed: 10 },
  };
  return {
    ...workload,
    args: ["--workdir=copy", "docs"],
    peerName: "one page",
    peer: rehearse({ ...workload, args: ["--workdir=copy", "docs/page0.md"] }),
  };
}

/** The default, in a repository of 1,000 tracked files beside 20,000 ignored ones. */
export function defaultCopy(): Contest {
  const files = (count: number, top: string) =>
    times(
      count,
      (n) => [`${top}/p${n % (count / 20)}/f${n}.js`, `${n}`.padEnd(500)],
    );
  const workload = {
    files: {
      "README.md": "```console\n$ echo one\none\n```\n",
      ".gitignore": "node_modules\n",
      ...Object.fromEntries([
        ...files(1000, "src"),
        ...files(20_000, "node_modules"),
      ]),
    },
    counts: { passed: 1 },
  };
  return {
    ...workload,
    prepare: "git init -q; git add -A",
    args: ["--workdir=auto", "README.md"],
    peerName: "in place",
    peer: rehearse({ ...workload, args: ["--workdir=here", "README.md"] }),
  };
}

/** The plain run follows each adoption, and so runs under its config. */
export function adopt(): Contest {
  const { files, counts } = documents(DOCUMENTS);
  return {
    files,
    counts,
    ours: ADOPT_AFRESH,
    peerName: "a plain run",
    peer: [PROGRAM, "--quiet"],
  };
}

/** The shape of ramda: a module for each function, with an example in its comment, and an index of them all. */
export function jsdoc(): Contest {
  const names = times(300, (n) => `add${n}`);
  const example = (name: string, n: number) => [
    `const list = [1, 2, 3].map((x) => R.${name}(x));`,
    `list; //=> [${n + 1}, ${n + 2}, ${n + 3}]`,
    `Object({ sum: ${name}(0) }); //=> {sum: ${n}}`,
  ];
  const modules = names.map((name, n) => [
    `source/${name}.js`,
    `/**\n * @example\n${
      example(name, n).map((line) => ` *   ${line}\n`).join("")
    } */\nexport default function ${name}(x) { return x + ${n}; }\n`,
  ]);
  return {
    files: {
      ...Object.fromEntries(modules),
      "source/index.js": names.map((name) =>
        `export { default as ${name} } from "./${name}.js";\n`
      ).join(""),
      "package.json":
        '{"name": "r", "type": "module", "exports": "./source/index.js"}',
      "rehearse.yaml": `setup: { node: "import * as R from 'r'" }`,
    },
    args: ["--formats=jsdoc", "source"],
    counts: { passed: 900, compared: 600 },
    peerName: "the import alone",
    peer: ["node", "source/index.js"],
  };
}
