import { execFileSync } from "node:child_process";

/** The path of the program that `python3` starts, which may lie behind a version manager's shim. */
export function realPython() {
  return execFileSync("python3", ["-c", "import sys; print(sys.executable)"], {
    encoding: "utf8",
  }).trim();
}
