# shellcheck shell=sh disable=SC2016
# One compound command, so that one prompt follows it. The variable keeps the
# marker's first letter apart, so that `set` does not print the marker.
{
  __rehearse_head=@HEAD@ __rehearse_pipe=@PIPE@
  unset MAILCHECK
  HISTFILE=/dev/null
  # macOS's sh is bash 3.2. Its job control would keep signals from commands, and its !$ would be our brace.
  set +m
  # shellcheck disable=SC3040
  [ -z "${BASH_VERSION-}" ] || set +o histexpand

  # Follows each command, since sh has no hook before its prompt.
  __rehearse_prompt() {
    set -- "$?"
    PS1=@PS_ONE@ PS2=@PS_TWO@
    # Where sh is bash, its line editor would echo each command.
    # shellcheck disable=SC3040
    [ -z "${BASH_VERSION-}" ] || set +o emacs +o vi
    # Prompts go to stderr, so once that is redirected they must take another way.
    # shellcheck disable=SC3013 # Every sh has -ef.
    if ! [ /dev/fd/9 -ef "$__rehearse_pipe" ]; then
      PS1='$(command printf %s "'$PS1'" >>"$__rehearse_pipe")'
      PS2='$(command printf %s "'$PS2'" >>"$__rehearse_pipe")'
    fi
    return "$1"
  }
  __rehearse_sync() {
    set -- "$?"
    command printf %s "@SYNCED@" >>"$__rehearse_pipe"
    return "$1"
  }
  __rehearse_prompt 9>&2
}
