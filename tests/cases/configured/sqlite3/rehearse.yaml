adapters:
  sqlite3:
    command: [sqlite3, -batch, -init, /dev/null]
    prompt: "sqlite>"
    continuation: ' *\.\.\.>'
    # A dot command, a comment, or a statement up to its semicolon; any other swallows the sentinel.
    complete: '^\s*(\.|--)|;\s*(--.*)?$'
    # Unlike .print, this still reaches rehearse after .output FILE.
    sentinel: ".shell echo {marker} {status}"
    replace:
      # Only on a pipe do errors carry a line number.
      - { pattern: '^(\w+ error|Error):? near line \d+:', with: "$1:" }
