export const HELP = `Usage: rehearse [OPTIONS] [PATH...]

Runs the terminal transcripts in Markdown files (bash, zsh, sh, Python, psql)
and checks that they still print what the page says. A PATH is a file, a folder
or a glob; the default is README.md. Commands run with your privileges: this is
no sandbox.

Examples:
  rehearse                        check README.md
  rehearse --list docs            see what would run, and run nothing
  rehearse --workdir copy docs    check a folder, each page in a scratch copy
  rehearse --fix README.md        rewrite output that has drifted

Actions:
  --fix                 rewrite output that has drifted
  --force               with --fix or --diff, also record commands that failed
  --diff                print the fixes as a patch, and write nothing
  --list                list the commands, mark the risky ones, and run nothing
  --init                add rehearse.yaml, a workflow and a pre-commit hook

Running:
  --shell NAME|PATH     what runs shell prompts (default: bash)
  --timeout SECONDS     the limit for each command (default: 30)
  --workdir WHERE       auto, here, temp or copy (default: auto)
  --cwd FOLDER          the folder for here and copy (default: the document's)
  --env NAME=VALUE      set a variable (repeatable)
  --path FOLDER         put a folder before PATH (repeatable)
  --setup ADAPTER=TEXT  a script to run when that adapter starts (repeatable)
  --isolate UNIT        start afresh for each document or block
  --skip REGEX          never run commands that match (repeatable)
  --exclude GLOB        never check these files (repeatable)
  --postgres URL        use this server for psql, not a private one
  --config FILE         read this, not the nearest rehearse.yaml
  -j, --jobs N          run N documents at once
  --fail-fast           stop at the first failure
  --allow-empty         succeed when there is no transcript

Reading and matching:
  --match MODE          normal, exact, unordered or ignore
  --exit-codes MODE     documented, strict or ignore
  --undocumented-output MODE
                        fail or ignore
  --unread MODE         warn, fail or ignore, for examples that are not read
  --prompt TEXT         the shell prompt, in place of the usual ones
  --cont TEXT           the shell's continuation prompt
  --compat mdoctest     read and run documents as mdoctest does

Output:
  --reporter FORMAT     pretty, json or junit (default: pretty)
  --annotate WHEN       GitHub annotations: auto, always or never
  --color WHEN          auto, always or never; auto honours NO_COLOR
  -q, --quiet           show only failures and the summary
  -v, --verbose         show every command, and the slowest
  -V, --version         print the version
  -h, --help            print this help

Exit status: 0 all passed or was fixed; 1 a command failed; 2 bad usage, config
or file, a missing interpreter, or nothing to check; 130 or 143 after a signal.`;
