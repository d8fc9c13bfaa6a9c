# Options for rehearse, which checks the terminal transcripts in your docs.
# Each is shown with its default or an example. `rehearse --list` shows what would run.

# What to check when no path is named: files, folders or globs.
files: [README.md]
# exclude: [docs/drafts]

# The kinds of file to take from a folder: markdown, rst, asciidoc, python.
# formats: [markdown]

# Where commands run: auto (a scratch copy of the project), copy (the same, with large
# folders copied too), temp (an empty folder) or here (the document's real folder).
# workdir: auto

# What runs shell prompts, and the seconds allowed for each command.
# shell: bash
# timeout: 30

# Folders put before PATH, and variables.
# path: [build/bin]
# env: { GREETING: hello }

# Regular expressions for commands that must never run.
# skip: ["^sudo ", "^(pip|npm|brew) install"]

# What the pages take for granted, run when each interpreter starts.
# setup:
#   python: import math

# Rewrites for output that varies.
# replace:
#   - { pattern: '\d+ ms', with: N ms }

# Options for some documents only.
# overrides:
#   - { files: docs/tutorial, workdir: temp }
