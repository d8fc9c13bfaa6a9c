# shellcheck shell=bash disable=SC2016,SC2128,SC2178
# One compound command, so that one prompt follows it. Runs on bash 3.2 too.
# Descriptor 231 is the way back to rehearse, and 233 is each command's input.
{
  exec 231>&1 233</dev/null
  unset MAILCHECK
  export -n HISTFILE
  @OPTIONS@
  # Joining the lines of a long here-document for the history takes seconds.
  shopt -u cmdhist
  compgen -A function >/dev/null && __rehearse_inherits=yes

  __rehearse_set_prompts() {
    builtin shopt -s promptvars
    PS1=@PS_ONE@ PS2=@PS_TWO@
    # Prompts go to stderr, so once that is redirected they must take another way.
    if [[ ! /dev/fd/232 -ef /dev/fd/231 ]]; then
      PS1='$(\\builtin printf "'$PS1'" >&231)' PS2='$(\\builtin printf "'$PS2'" >&231)'
    fi 2>&-
  }
  __rehearse_prompt() {
    [[ $PS1 == @PS_ONE@ && $PS2 == @PS_TWO@ && /dev/fd/232 -ef /dev/fd/231 ]] ||
      __rehearse_set_prompts
    @BEFORE_PROMPT@
  }
  # Installs the hook, after a command that may have harmed the prompts or the hook.
  # It costs twice what an echo does, so other pages go without it.
  __rehearse_repair() {
    local status=$? hook='{ \__rehearse_prompt; } 232>&2 >&- 2>&-'
    if [[ -o vi || -o emacs ]]; then builtin set +o vi +o emacs; fi
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
      PROMPT_COMMAND[99]=$hook
    elif [[ ${PROMPT_COMMAND-} != *"$hook" ]]; then
      PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$hook
    fi
    builtin shopt -s promptvars
    return "$status"
  }
  __rehearse_sync() {
    local status=$?
    builtin printf @SYNCED@ >&231
    return "$status"
  }
  # Makes its arguments the history, but for the last, which is there to keep $_.
  __rehearse_history() {
    local status=$? HISTCONTROL=''
    HISTIGNORE=
    builtin history -c
    while (($# > 1)); do
      builtin history -s -- "$1"
      builtin shift
    done
    HISTIGNORE='*'
    return "$status"
  }
  # Adds to the history a command that was typed in braces.
  __rehearse_remember() {
    local status=$?
    builtin history -s -- "$1"
    return "$status"
  }
  # An inherited function could do such harm under any name.
  case ${__rehearse_inherits-} in yes) __rehearse_repair ;; esac
  __rehearse_set_prompts 232>&2
  history -c
}
