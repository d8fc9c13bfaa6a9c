# yaml-language-server: $schema=rehearse.schema.json
files: [README.md, CONTRIBUTING.md, docs, examples/*.md]
workdir: temp
unread: fail
blocks:
  - { tag: [sh, python, rst, asciidoc], skip: true, reason: an illustration }
# The pages run the binary that `deno task compile` writes.
path: dist
# Failures that a page shows on purpose must not become annotations.
env: { GITHUB_ACTIONS: "" }
