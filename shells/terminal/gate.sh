# shellcheck shell=bash
# Runs before each prompt, in bash, zsh and sh. It discards the input that a
# program left unread, up to rehearse's key. A stray Ctrl-D does not end it.
__rehearse_gate() {
  {
    local line
    @BUILTIN@ printf @GATE@ >/dev/tty
    while IFS='' @BUILTIN@ read -r line || @BUILTIN@ test -t 0; do
      case $line in *'@KEY@') break ;; esac
    done </dev/tty
  } 2>/dev/null
}
