/** Contests of rehearse with a feature against rehearse without it. */
import { BINARY } from "../shell.ts";
import { rehearse } from "./measure.ts";
import { type Contest, documents, readme, type Workload } from "./workloads.ts";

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

/** With one job, so that no document's cost hides behind another's. */
export function sandbox(): Contest {
  const contest = withFlag("--sandbox", documents(DOCUMENTS), "no sandbox");
  return {
    ...contest,
    ours: [...rehearse(contest), "--jobs=1"],
    peer: [...contest.peer, "--jobs=1"],
  };
}

/** The plain run follows each adoption, and so runs under its config. */
export function adopt(): Contest {
  const { files, counts } = documents(DOCUMENTS);
  const afresh =
    'rm -f rehearse.yaml rehearse.baseline.json; exec "$0" --adopt';
  return {
    files,
    counts,
    ours: ["/bin/sh", "-c", afresh, BINARY],
    peerName: "a plain run",
    peer: [BINARY, "--quiet"],
  };
}
