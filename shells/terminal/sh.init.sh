# shellcheck shell=sh disable=SC2016
# Read as $ENV. sh has no hook before its prompt, so the prompts are commands.
# They write to the terminal, wherever stderr has been sent.
unset ENV MAILCHECK
HISTFILE=/dev/null
# shellcheck disable=SC3040 # Where sh is bash, !$ would be a word of rehearse's own.
[ -z "${BASH_VERSION-}" ] || set +o histexpand

__rehearse_prompt() {
  [ "$1" = more ] || __rehearse_gate
  command printf @MARK@ "$1" >/dev/tty
}
# Follows a command that may have changed the prompts.
__rehearse_repair() {
  set -- "$?"
  PS1='$({ \__rehearse_prompt "$?"; } 2>/dev/null)'
  PS2='$({ \__rehearse_prompt more; } 2>/dev/null)'
  # shellcheck disable=SC3040 # Where sh is bash, its line editor would take the terminal.
  [ -z "${BASH_VERSION-}" ] || set +o emacs +o vi
  return "$1"
}
__rehearse_repair
