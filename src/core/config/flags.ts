export type Flag = readonly [about: string, value?: string, letter?: string];

/** The flags that are no options, each as: what it does, how its value is shown, and its letter. */
export const OWN_FLAGS = {
  fix: ["Rewrite output that has drifted"],
  force: [
    "With --fix, --diff or --review, also record doubtful output; with --adopt, run with no sandbox; with --update-baseline, replace a damaged one",
  ],
  diff: ["Print the fixes as a patch, and write nothing"],
  review: ["Show each fix, and ask whether to make it"],
  watch: ["Check again at each save"],
  debug: ["At the first failure, type commands into its live interpreter"],
  list: ["List the commands, mark the risky ones, and run nothing"],
  adopt: ["Write a config for the docs, and a baseline of what fails"],
  "update-baseline": ["Record today's failures as the known ones"],
  init: ["Add rehearse.yaml, a workflow and a pre-commit hook"],
  config: [
    "Read this config file instead of the nearest rehearse.yaml",
    "FILE",
  ],
  jobs: ["Run this many documents, or Pythons for modules, at once", "N", "j"],
  "fail-fast": ["Stop at the first failure"],
  "allow-empty": ["Succeed when there is no transcript"],
  reporter: ["Print the report in this form", "pretty|compact|json|junit|html"],
  annotate: [
    "Mark failures on GitHub's view of the file; auto does so under GitHub Actions",
    "auto|always|never",
  ],
  color: [
    "Colour the report; auto does so on a terminal, unless NO_COLOR is set",
    "auto|always|never",
  ],
  quiet: ["Show only failures and the summary", "", "q"],
  verbose: ["Show every command, and the slowest", "", "v"],
  version: ["Print the version", "", "V"],
  help: ["List every flag; -h shows only the common ones", "", "h"],
} satisfies Record<string, Flag>;
