/** Inputs on which time could grow faster than their size. Each takes a scale, 1 or 10. */
import { ADOPT_AFRESH } from "./measure.ts";
import { times, type Workload } from "./workloads.ts";

function fenced(tag: string, lines: readonly string[]): string {
  return `\`\`\`${tag}\n${lines.join("\n")}\n\`\`\`\n\n`;
}

/** A page that shows `shown` for a command that prints `printed`. */
function mismatch(
  shown: readonly string[],
  printed: readonly string[],
): Workload {
  return {
    files: {
      "page.md": fenced("console", [
        '$ cat "$REHEARSE_DOC_DIR/output.txt"',
        ...shown,
      ]),
      "output.txt": `${printed.join("\n")}\n`,
    },
    counts: { passed: 0, failed: 1 },
  };
}

/** Output that ends in `#` lines, any of which could be the page's own comments. */
export function comments(scale: number): Workload {
  const lines = times(5000 * scale, (n) => `# line ${n}`);
  return mismatch(lines, [...lines, "port = 80"]);
}

/** Fixes that must be left, since their text would be read as input. */
export function refusals(scale: number): Workload {
  const examples = times(500 * scale, () => '>>> print("... waiting")\nold');
  return {
    files: { "page.md": fenced("pycon", examples) },
    args: ["--fix", "page.md"],
    counts: { fixed: 0, failed: examples.length },
  };
}

/** A long run of equal lines between two `...`, which almost fits everywhere. */
export function gaps(scale: number): Workload {
  const same = times(2000 * scale, () => "same");
  return mismatch(["...", ...same, "other", "..."], [...same, ...same]);
}

/** Twenty rules, four for each selector, over blocks that the last of them pastes. */
export function rules(scale: number): Workload {
  const idle = ["tag", "info", "after", "heading", "contains"].flatMap((name) =>
    times(4, (n) => ({ [name]: `other${n}`, timeout: 60 }))
  );
  const blocks = [...idle.slice(1), { tag: "bash", paste: true }];
  const sections = times(
    500 * scale,
    (n) =>
      `## Part ${n}\n\nRun this:\n\n${fenced("bash", [`echo ${n} #> ${n}`])}`,
  );
  return {
    files: {
      "rehearse.yaml": JSON.stringify({ blocks }),
      "page.md": `# Title\n\n${sections.join("")}`,
    },
    counts: { passed: sections.length, compared: sections.length },
  };
}

export function duplicates(scale: number): Workload {
  const same = times(2500 * scale, () => "same");
  const wild = same.map(() => "sa...");
  return {
    ...mismatch([...wild, ...same, "one"], ["two", ...same, ...same]),
    args: ["--match", "unordered", "page.md"],
  };
}

/** One JSON value, which the page shows with its keys in another order and its last member wrong. */
export function values(scale: number): Workload {
  const members = times(2000 * scale, (n) => `"key${n}": [${n}, "a"]`);
  const shown = [...members.slice(1).reverse(), '"key0": [1, "a"]'];
  return {
    ...mismatch(["{", shown.join(",\n"), "}"], [`{${members.join(",")}}`]),
    args: ["--match=value", "page.md"],
  };
}

/** One pasted block, with a result for each statement. */
export function statements(scale: number): Workload {
  const lines = times(500 * scale, (n) => `const n${n} = [${n}] //=> [${n}]`);
  return {
    files: { "page.md": `<!-- rehearse: paste -->\n${fenced("js", lines)}` },
    counts: { passed: lines.length },
  };
}

/** A page of one format, with a passing example in each of its parts. */
function manyParts(name: string, part: (n: number) => string) {
  return (scale: number): Workload => ({
    files: { [name]: times(500 * scale, part).join("\n") },
    args: ["--use=node", name],
    counts: { passed: 500 * scale, compared: 500 * scale },
  });
}

export const sphinx = manyParts(
  "page.rst",
  (n) => `.. testcode::\n\n   print(${n})\n\n.. testoutput::\n\n   ${n}\n`,
);

export const myst = manyParts(
  "page.md",
  (n) =>
    fenced("{testcode}", [`print(${n})`]) + fenced("{testoutput}", [`${n}`]),
);

export const asciidoc = manyParts(
  "page.adoc",
  (n) => `[source,console]\n----\n$ echo ${n}\n${n}\n----\n`,
);

export const pre = manyParts(
  "page.md",
  (n) =>
    `<!-- rehearse: timeout=9 -->\n<pre>\n$ echo '&lt;${n}'\n&lt;${n}\n</pre>\n`,
);

export const docstrings = manyParts(
  "module.py",
  (n) =>
    `def f${n}():\n    """\n    >>> f${n}()\n    ${n}\n    """\n    return ${n}\n`,
);

export const jsdoc = manyParts(
  "module.mjs",
  (n) =>
    `/**\n * @example\n * f${n}() //=> ${n}\n */\nexport const f${n} = () => ${n};\n`,
);

/** Blocks that each show their own part of one file. */
export function source(scale: number): Workload {
  const parts = times(500 * scale, (n) => `part${n}`);
  return {
    files: {
      "code.sh": parts.map((name) =>
        `# start ${name}\necho ${name}\n# end ${name}\n`
      ).join(""),
      "page.md": parts.map((name) =>
        `<!-- rehearse: source=code.sh#${name} -->\n${
          fenced("sh", [`echo ${name}`])
        }`
      ).join(""),
    },
    counts: { passed: parts.length },
  };
}

/** Failures in a hundred pages, each with its diff in the report. */
export function html(scale: number): Workload {
  const page = times(50, (n) => fenced("console", [`$ echo new ${n}`, "old"]));
  return {
    files: Object.fromEntries(
      times(10 * scale, (n) => [`page${n}.md`, page.join("")]),
    ),
    args: ["--reporter=html", "."],
    counts: { passed: 0, failed: 500 * scale },
  };
}

/** Pages that each need a prompt and a tolerance, and hold one stale output. */
export function adoption(scale: number): Workload {
  const page = (n: number) =>
    fenced("console", [`> echo ${n}`, `${n}`, "> echo $$-$RANDOM", "1-1"]) +
    fenced("console", ["$ echo new", "old", "$ echo right", "right"]) +
    fenced("sh", [`echo ${n}`]) + fenced("", [`${n}`]);
  return {
    files: Object.fromEntries(
      times(10 * scale, (n) => [`docs/page${n}.md`, page(n)]),
    ),
    ours: ADOPT_AFRESH,
    counts: { passed: 10 * scale, failed: 10 * scale },
  };
}
