import { join } from "node:path";
import { findServerFolder } from "../../shells/psql/binaries.ts";
import { shellQuote } from "../../src/core/os/quote.ts";

/** Files, and what rehearse makes of them. */
export interface Workload {
  readonly files: Readonly<Record<string, string>>;
  /** Default: every Markdown file. */
  readonly args?: readonly string[];
  /** A shell script that is run in the folder first. */
  readonly prepare?: string;
  /** What is timed on our side, where that is not a check of the workload. */
  readonly ours?: readonly string[];
  /** The counts that its summary must give; `failed` is 0 unless given. */
  readonly counts: Readonly<Record<string, number>>;
}

/** The same work, also written for a peer, and with no checking at all. */
export interface Contest extends Workload {
  readonly peerName: string;
  readonly peer: readonly string[];
  readonly floor?: readonly string[];
}

type Example = readonly [command: string, output: string];
type Page = readonly (readonly Example[])[];

export function times<Item>(
  count: number,
  make: (index: number) => Item,
): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function echo(n: number): Example {
  return [`echo line ${n}`, `line ${n}`];
}

/** A builtin and two external programs. */
function mixedBlock(n: number): Example[] {
  return [echo(n), [`expr ${n} + 1`, `${n + 1}`], [
    `basename /a/file${n}`,
    `file${n}`,
  ]];
}

function transcript(
  block: readonly Example[],
  prompt: string,
  indent = "",
): string {
  return block.map(([command, output]) =>
    `${indent}${prompt} ${command}\n${indent}${output}\n`
  ).join("");
}

function markdown(page: Page, tag: string, prompt: string): string {
  return page.map((block) =>
    `Some prose.\n\n\`\`\`${tag}\n${transcript(block, prompt)}\`\`\`\n\n`
  ).join("");
}

function shellWorkload(pages: readonly Page[]): Contest {
  const files = pages.flatMap((page, n) => [
    [`page${n}.md`, markdown(page, "console", "$")],
    [
      `page${n}.t`,
      page.map((block) => `Some prose.\n\n${transcript(block, "$", "  ")}\n`)
        .join(""),
    ],
    [`page${n}.sh`, page.flat().map(([command]) => `${command}\n`).join("")],
  ]);
  return {
    files: Object.fromEntries(files),
    counts: { passed: pages.flat(2).length },
    peerName: "cram",
    peer: [
      "cram3",
      "--shell=/bin/bash",
      ...times(pages.length, (n) => `page${n}.t`),
    ],
    floor: pages.length === 1
      ? ["/bin/bash", "page0.sh"]
      : ["/bin/sh", "-ec", 'for page in *.sh; do /bin/bash "$page"; done'],
  };
}

export const tiny = (): Contest => shellWorkload([[times(3, echo)]]);

export const readme = (): Contest => shellWorkload([times(20, mixedBlock)]);

export const long = (scale = 1): Contest =>
  shellWorkload([
    times(500 * scale, (block) => times(10, (n) => echo(block * 10 + n))),
  ]);

export const documents = (count: number): Contest =>
  shellWorkload(times(count, () => times(5, mixedBlock)));

export const tree = (scale = 1): Contest => documents(100 * scale);

export function python(): Contest {
  const page = times(
    500,
    (block) =>
      times(10, (n): Example => [`${block} * 10 + ${n}`, `${block * 10 + n}`]),
  );
  return {
    files: {
      "page.md": markdown(page, "pycon", ">>>"),
      "page.txt": page.map((block) =>
        `Some prose.\n\n${transcript(block, ">>>")}\n`
      ).join(""),
      "page.py": page.flat().map(([statement]) => `print(${statement})\n`).join(
        "",
      ),
    },
    counts: { passed: page.flat().length },
    peerName: "doctest",
    peer: ["python3", "-m", "doctest", "page.txt"],
    floor: ["python3", "page.py"],
  };
}

/** One package of 40 modules, each with 20 functions of 5 examples. */
export function docstrings(): Contest {
  const definition = (n: number) => {
    const examples = times(
      5,
      (m): Example => [`add_${n}(${m})`, `${n + m}`],
    );
    const text = transcript(examples, ">>>", "    ");
    return `def add_${n}(value):\n    """Adds ${n}.\n\n${text}    """\n    return value + ${n}\n\n\n`;
  };
  const modules = times(40, (n) => `module_${n}`);
  const source = times(20, definition).join("");
  return {
    files: {
      ...Object.fromEntries(modules.map((name) => [`shop/${name}.py`, source])),
      "shop/__init__.py": "",
      "run_doctest.py": `import doctest, importlib, sys
names = ${JSON.stringify(modules)}
sys.exit(sum(doctest.testmod(importlib.import_module("shop." + name)).failed for name in names))
`,
    },
    args: ["--formats=python", "shop"],
    counts: { passed: 4000 },
    peerName: "doctest",
    // rehearse leaves no bytecode behind, so neither side has any to load.
    peer: ["python3", "-B", "run_doctest.py"],
  };
}

const PYTEST = "python3 -B -m pytest -q --doctest-modules shop".split(" ");

export const docstringsAgainstPytest = (): Contest => ({
  ...docstrings(),
  peerName: "pytest",
  peer: PYTEST,
});

/** The same with 20 pages and a fixture, inside pytest. */
export function insidePytest(): Contest {
  const { files } = docstrings();
  const page = transcript(
    times(10, (n): Example => [`stock + ${n}`, `${12 + n}`]),
    ">>>",
  );
  return {
    files: {
      ...files,
      ...Object.fromEntries(times(20, (n) => [`shop/page_${n}.rst`, page])),
      "conftest.py": `import pytest

@pytest.fixture(autouse=True)
def stock(doctest_namespace):
    doctest_namespace["stock"] = 12
`,
    },
    args: ["--compat=pytest", "--formats=python,rst", "shop"],
    counts: { passed: 4200 },
    peerName: "pytest",
    peer: [...PYTEST, "--doctest-glob=*.rst"],
  };
}

/** The shape of a real package: an import that computes for long, and 32 modules whose examples compute. */
export function slowPackage(): Contest {
  const work = (n: number) =>
    `def work_${n}():
    """
    >>> work_${n}()
    ${n}
    """
    return sum(i % 7 for i in range(400_000)) * 0 + ${n}
`;
  const modules = times(
    32,
    (n) => [`shop/module_${n}.py`, times(5, work).join("\n")],
  );
  return {
    files: {
      ...Object.fromEntries(modules),
      "shop/__init__.py": "TABLE = sum(i % 7 for i in range(10_000_000))\n",
    },
    args: ["--formats=python", "--jobs=2", "shop"],
    counts: { passed: 160 },
    peerName: "pytest",
    peer: PYTEST,
  };
}

export async function psql(): Promise<Contest> {
  const binaries = await findServerFolder(Deno.env.toObject());
  const program = (name: string) => shellQuote(join(binaries, name));
  const byHand = `cd /; data=$(mktemp -d)
    ${program("initdb")} --auth=trust --no-sync -U postgres "$data"
    ${
    program("pg_ctl")
  } -D "$data" -o "-c listen_addresses= -c fsync=off -k $data" -l "$data/log" start
    ${program("psql")} -X -h "$data" -U postgres -c 'SELECT 1 AS one'
    ${program("pg_ctl")} -D "$data" stop
    rm -r "$data"`;
  const asUser = Deno.uid() === 0
    ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    : [];
  return {
    files: {
      "page.md": markdown(
        [[["SELECT 1 AS one;", " one\n-----\n   1\n(1 row)"]]],
        "psql",
        "postgres=#",
      ),
    },
    counts: { passed: 1 },
    peerName: "by hand",
    peer: [...asUser, "/bin/sh", "-ec", byHand],
  };
}
