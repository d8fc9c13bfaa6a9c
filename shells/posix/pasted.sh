# shellcheck shell=sh
# What bash, zsh and sh need to run a pasted block as a file. See pasted_block.ts.

# Follows a statement, unless an error that would end a file has dropped the rest of its line.
__rehearse_ran() {
  __rehearse_status=$1 __rehearse_last=$2 __rehearse_goes_on=0 __rehearse_trace=+x
  case $3 in *x*) __rehearse_trace=-x ;; esac
}
__rehearse_return() {
  return "$1"
}
# Ends the block and keeps the shell: an interrupt drops every function and loop that is running.
# A subshell, which has a process id of its own, really exits.
__rehearse_exit() {
  {
    set -- "${1-$?}" "$(exec /bin/sh -c 'echo $PPID')"
    case $2 in
      "${__rehearse_block_pid-}")
        __rehearse_status=$(($1 & 255))
        __rehearse_goes_on=2
        set +ex
        trap - INT
        kill -s INT $$
        while :; do :; done
        ;;
    esac
  } 2>/dev/null
  @EXIT@ "$1"
}
# The ERR trap, which runs wherever `set -e` is about to end the shell.
__rehearse_on_error() {
  case $- in *e*) __rehearse_exit "$1" ;; esac
}
