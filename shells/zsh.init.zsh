# Read as .zshrc, so that line numbers in traces are those of a terminal.
unset ZDOTDIR HISTFILE
exec {__rehearse_in}<&0 {__rehearse_out}>&1

# The file exists only while rehearse wants standard error apart.
__rehearse_detach() {
  { builtin setopt localoptions noxtrace; exec </dev/null } 2>/dev/null
  [[ ! -e @ERRORS@ ]] || exec {__rehearse_errors}>&2 2>>@ERRORS@
}
__rehearse_rejoin() {
  { builtin setopt localoptions noxtrace } 2>/dev/null
  [[ -n ${__rehearse_errors-} ]] || return 0
  exec 2>&$__rehearse_errors {__rehearse_errors}>&-
  builtin unset __rehearse_errors
}

# After a line of rehearse's own, a setup or a pasted block, the page's last command is put back for !! and !$.
__rehearse_forget() {
  { [[ $1 != ('@ASIDE@'|"eval \$'"|__rehearse_)* ]] || builtin print -Sr -- ${history[$((HISTCMD - 1))]-} } 2>/dev/null
}

__rehearse_prompt() {
  {
    local __status=@STATUS@
    exec <&$__rehearse_in
  } 2>/dev/null
  {
    PS1= PS2=@HEAD@'%{%}'@TAIL@$' more\n'
    # Prompts go to stderr, so once that is redirected PS2 must take another way.
    [[ /dev/fd/3 -ef /dev/fd/$__rehearse_out ]] || {
      builtin setopt promptsubst
      PS2='$(\builtin print -r @HEAD@""@TAIL@ more >&$__rehearse_out)'
    }
    @SENTINEL@ >&$__rehearse_out
  } 3>&2 2>/dev/null
}

__rehearse_sync() {
  local __status=$?
  builtin print -r @HEAD@''@TAIL@ synced >&$__rehearse_out
  return $__status
}

precmd_functions=(__rehearse_rejoin __rehearse_prompt)
preexec_functions=(__rehearse_detach __rehearse_forget)
