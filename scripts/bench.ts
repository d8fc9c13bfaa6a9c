/**
 * Times dist/rehearse. Arguments choose rows or whole tables by name.
 * With `--earlier=PATH`, that build takes its turn beside each peer too.
 */
import { cpus } from "node:os";
import { resolve } from "node:path";
import * as features from "./bench/features.ts";
import * as growth from "./bench/growth.ts";
import {
  inFolder,
  IS_BUNDLE,
  median,
  PROGRAM,
  rehearse,
  sample,
  statusOf,
  timed,
} from "./bench/measure.ts";
import * as watch from "./bench/watch.ts";
import * as workloads from "./bench/workloads.ts";
import type { Contest, Workload } from "./bench/workloads.ts";
import { buildExecutable, buildScript } from "./executable.ts";
import { install, needs, POSTGRESQL } from "./prerequisites.ts";
import { fail } from "./shell.ts";

const ROUNDS = { least: 5, most: 61, seconds: 40 };
const GROWTH_ROUNDS = { least: 1, most: 3, seconds: 8 };
const MOST_GROWTH = 12;
const MOST_MEGABYTES = 300;
const EARLIER = Deno.args.find((each) => each.startsWith("--earlier="))
  ?.replace(/.*?=/, "");

/** Measures one row. */
type Row = () => Promise<{ cells: string[]; isWithinLimit: boolean }>;

interface Table {
  readonly header: readonly string[];
  readonly rows: Readonly<Record<string, Row>>;
}

function milliseconds(samples: readonly number[]): string {
  return `${median(samples).toFixed(0)} ms`;
}

/**
 * Each round's times: ours, the peer's, and those of any others. Every other round goes backwards,
 * since a run is slower after one that kept all cores busy.
 */
function race(contest: Contest, ...others: (readonly string[])[]): number[][] {
  const { ours = rehearse(contest), peer } = contest;
  const contenders = [ours, peer, ...others];
  return inFolder(contest, (folder) =>
    sample(ROUNDS, (round) => {
      const time = (argv: readonly string[]) => timed(argv, folder).ms;
      return round % 2 === 1
        ? contenders.toReversed().map(time).reverse()
        : contenders.map(time);
    }));
}

function timesIn(rounds: readonly number[][], { peerName }: Contest): string[] {
  const [ours, theirs, ...others] = rounds[0].map((_, at) =>
    milliseconds(rounds.map((round) => round[at]))
  );
  return [ours, `${peerName}, ${theirs}`, ...others];
}

/** Our time over that of the contender at `at`, by default the peer. */
function ratioIn(rounds: readonly number[][], at = 1): number {
  return median(rounds.map((round) => round[0] / round.at(at)!));
}

/** `limit` is for our time over the peer's, and `earlierLimit` for that over an earlier build's. */
function against(
  make: () => Contest | Promise<Contest>,
  limit: number,
  earlierLimit?: number,
): Row {
  return async () => {
    const contest = await make();
    const earlier = EARLIER && earlierLimit &&
      rehearse(contest).with(0, resolve(EARLIER));
    const rounds = race(
      contest,
      ...contest.floor ? [contest.floor] : [],
      ...earlier ? [earlier] : [],
    );
    const [ours, theirs, floor] = timesIn(rounds, contest);
    const ratios = [[ratioIn(rounds), limit]];
    if (earlier) ratios.push([ratioIn(rounds, -1), earlierLimit]);
    const [overPeer, overEarlier = ["", ""]] = ratios.map((
      [ratio, most],
    ) => [`${ratio.toFixed(2)}×`, `${most}×`]);
    return {
      cells: [
        ours,
        theirs,
        contest.floor ? floor : "none",
        ...overPeer,
        ...EARLIER ? overEarlier : [],
      ],
      isWithinLimit: ratios.every(([ratio, most]) => ratio <= most),
    };
  };
}

/** A feature's cost, which `costOf` takes from the times with it and without. */
function cost(
  make: () => Contest,
  costOf: (rounds: readonly number[][]) => number,
  limit: number,
  unit: string,
): Row {
  return () => {
    const contest = make();
    const rounds = race(contest);
    const value = costOf(rounds);
    return Promise.resolve({
      cells: [
        ...timesIn(rounds, contest),
        `${value.toPrecision(3)}${unit}`,
        `${limit}${unit}`,
      ],
      isWithinLimit: value <= limit,
    });
  };
}

function ownTime(rounds: readonly number[][]): number {
  return median(rounds.map(([ours]) => ours)) / 1000;
}

/** The start of rehearse and of the REPL counts too. */
function timeOfEachReplCommand(rounds: readonly number[][]): number {
  return ownTime(rounds) * 1000 / features.REPL_COMMANDS;
}

function addedToEachDocument(rounds: readonly number[][]): number {
  return median(rounds.map(([ours, plain]) => ours - plain)) /
    features.DOCUMENTS;
}

function timeAndMemory(workload: Workload): { ms: number; megabytes: number } {
  const { ours } = workload;
  const argv = ["time", "--format=%M", ...ours ?? rehearse(workload)];
  const runs = inFolder(
    workload,
    (folder) =>
      sample(
        GROWTH_ROUNDS,
        () => timed(argv, folder, ours ? 0 : statusOf(workload)),
      ),
  );
  const kibibytes = runs.map(({ stderr }) =>
    Number(stderr.trim().split("\n").at(-1))
  );
  return {
    ms: median(runs.map(({ ms }) => ms)),
    megabytes: Math.max(...kibibytes) * 1024 / 1e6,
  };
}

function tenfold(make: (scale: number) => Workload): Row {
  return () => {
    const [small, { ms, megabytes }] = [1, 10].map(make).map(timeAndMemory);
    const factor = ms / small.ms;
    return Promise.resolve({
      cells: [
        milliseconds([ms]),
        `${factor.toFixed(1)}×`,
        `${megabytes.toFixed(0)} MB`,
      ],
      isWithinLimit: factor <= MOST_GROWTH && megabytes < MOST_MEGABYTES,
    });
  };
}

function atMost(measure: () => Promise<number>, limitMs: number): Row {
  return async () => {
    const ms = await measure();
    return {
      cells: [milliseconds([ms]), `${limitMs} ms`],
      isWithinLimit: ms <= limitMs,
    };
  };
}

const TABLES: Record<string, Table> = {
  peers: {
    header: [
      ...["Workload", "rehearse", "Peer", "Floor", "Ratio", "Limit"],
      ...EARLIER ? ["Over the earlier build", "Limit"] : [],
    ],
    rows: {
      tiny: against(workloads.tiny, 1.8, 1.05),
      readme: against(workloads.readme, 1.6, 1.05),
      long: against(workloads.long, 1.25, 1),
      tree: against(workloads.tree, 1.05, 1),
      python: against(workloads.python, 2.2, 1),
      docstrings: against(workloads.docstrings, 2.3, 1),
      pytest: against(workloads.docstringsAgainstPytest, 1),
      compat: against(workloads.insidePytest, 1.5),
      package: against(workloads.slowPackage, 0.85, 1),
      psql: against(workloads.psql, 0.5),
    },
  },
  features: {
    header: ["Feature", "With it", "Without", "Cost", "Limit"],
    rows: {
      terminal: cost(features.terminal, ratioIn, 3, "×"),
      repl: cost(features.repl, timeOfEachReplCommand, 30, " ms a command"),
      sandbox: cost(
        features.sandbox,
        addedToEachDocument,
        30,
        " ms a document",
      ),
      "copy-pages": cost(features.copyOfManyPages, ratioIn, 2, "×"),
      "copy-files": cost(features.copyOfManyFiles, ratioIn, 2, "×"),
      "copy-default": cost(features.defaultCopy, ratioIn, 3, "×"),
      jsdoc: cost(features.jsdoc, ownTime, 10, " s"),
      adopt: cost(features.adopt, ratioIn, 4, "×"),
    },
  },
  watch: {
    header: ["Under --watch", "Time", "Limit"],
    rows: {
      save: atMost(watch.saveToVerdict, 150),
      idle: atMost(watch.idleTime, 0),
    },
  },
  growth: {
    header: ["At ten times the size", "Time", "Growth", "Peak memory"],
    rows: {
      commands: tenfold(workloads.long),
      documents: tenfold(workloads.tree),
      comments: tenfold(growth.comments),
      refusals: tenfold(growth.refusals),
      gaps: tenfold(growth.gaps),
      duplicates: tenfold(growth.duplicates),
      rules: tenfold(growth.rules),
      values: tenfold(growth.values),
      statements: tenfold(growth.statements),
      sphinx: tenfold(growth.sphinx),
      myst: tenfold(growth.myst),
      asciidoc: tenfold(growth.asciidoc),
      pre: tenfold(growth.pre),
      module: tenfold(growth.docstrings),
      "js-module": tenfold(growth.jsdoc),
      source: tenfold(growth.source),
      html: tenfold(growth.html),
      adoption: tenfold(growth.adoption),
    },
  },
};

function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

const names = Deno.args.filter((argument) => !argument.startsWith("-"));
const known = Object.entries(TABLES).flatMap((
  [name, { rows }],
) => [name, ...Object.keys(rows)]);
const unknown = names.find((name) => !known.includes(name));
if (unknown) fail(`nothing is named ${unknown}; there are ${known.join(", ")}`);

await install([
  needs("cram3", { debian: "python3-cram", conda: undefined }),
  needs("pytest-3", { debian: "python3-pytest", conda: undefined }),
  needs("bwrap", { debian: "bubblewrap", conda: "bubblewrap" }),
  needs("node", { debian: "nodejs", conda: "nodejs" }),
  needs("lua", { debian: "lua5.4" }),
  needs("time"),
  POSTGRESQL,
]);
const runtime = IS_BUNDLE
  ? await buildScript(PROGRAM)
  : await buildExecutable(PROGRAM, {
    offline: Deno.args.includes("--offline"),
  });
console.log(
  `${cpus().length} cores, ${cpus()[0].model}; rehearse on ${runtime}`,
);
const pastLimit: string[] = [];
for (const [table, { header, rows }] of Object.entries(TABLES)) {
  const chosen = Object.keys(rows).filter((name) =>
    names.length === 0 || names.includes(table) || names.includes(name)
  );
  if (chosen.length === 0) continue;
  console.log();
  printRow(header);
  printRow(header.map(() => "---"));
  for (const name of chosen) {
    const { cells, isWithinLimit } = await rows[name]();
    printRow([name, ...cells]);
    if (!isWithinLimit) pastLimit.push(name);
  }
}
if (pastLimit.length > 0) fail(`past its limit: ${pastLimit.join(", ")}`);
