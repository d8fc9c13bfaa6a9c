# shellcheck shell=sh
# Reads "chore_N=SCRIPT" lines from rehearse. The input ends when rehearse does,
# however it dies; the chores not yet unset then run, the newest first.

# Where there is no /proc, as on macOS: the groups of a process's descendants.
groups_below() {
  ps -A -o pid= -o ppid= -o pgid= | awk -v top="$1" '
    { parent[$1] = $2; group[$1] = $3 }
    END {
      for (pid in parent) {
        for (up = pid; up > 1 && up != top; up = parent[up]) continue
        if (up == top && group[top] == top) print group[pid]
      }
    }'
}

# Kills whole groups, since no fork escapes a signal to its group, until a look finds no new one.
end_session() {
  session=$1 killed=" $1 " before=
  [ -r /proc/self/stat ] || jobs=$(groups_below "$session")
  for group in $session ${jobs-}; do kill -s KILL -- "-$group"; done
  while [ "$killed" != "$before" ]; do
    before=$killed
    for file in /proc/[0-9]*/stat; do
      read -r stat <"$file" || continue
      # shellcheck disable=SC2086 # The fields after the program's name are wanted apart.
      set -- ${stat##*) }
      [ "$4" = "$session" ] || continue
      kill -s KILL -- "-$3"
      case $killed in *" $3 "*) ;; *) killed="$killed$3 " ;; esac
    done
  done
}

remove() {
  rm -rf "$1" || { sleep 0.2; chmod -R u+rwX "$1"; rm -rf "$1"; }
}

run_chores() {
  while [ "$newest" -gt 0 ]; do
    eval "eval \"\${chore_$newest-}\""
    newest=$((newest - 1))
  done
}

newest=0
trap run_chores EXIT
