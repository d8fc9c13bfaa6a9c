#!/usr/bin/env bash
# The script of action.yml: installs a release and runs it. Inputs come as variables.
set -eo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)

release_url() {
  local releases=$GITHUB_SERVER_URL/${ACTION_REPOSITORY:?set the base-url input}/releases
  local tag=${INPUT_VERSION:-$(sed -n 's/^  "version": "\(.*\)",$/\1/p' "$root/deno.json")}
  if [[ $tag == latest ]]; then
    echo "$releases/latest/download"
  else
    echo "$releases/download/v${tag#v}"
  fi
}

# xargs honours quotes and expands nothing.
add_words() {
  local word lines
  [[ $2 == *[![:space:]]* ]] || return 0
  if ! lines=$(xargs printf '%s\n' <<<"${2//$'\r'/}"); then
    echo "rehearse: the $1 input has a quote that is never closed" >&2
    exit 2
  fi
  while IFS= read -r word; do
    arguments+=("$word")
  done <<<"$lines"
}

# GitHub's Ubuntu has no bubblewrap, and its AppArmor limits user namespaces. A runner that is
# someone's own machine is left as it is.
prepare_sandbox() {
  [[ $RUNNER_ENVIRONMENT == github-hosted && $RUNNER_OS == Linux ]] || return 0
  if ! command -v bwrap >/dev/null; then
    as_root apt-get update -q && as_root apt-get install -qy bubblewrap || return
  fi
  as_root sysctl -ew kernel.apparmor_restrict_unprivileged_userns=0
}

# A job in a container may be root, and have no sudo.
as_root() {
  if command -v sudo >/dev/null; then sudo -n "$@"; else "$@"; fi
}

arguments=()
add_words args "$INPUT_ARGS"
arguments+=(--)
add_words files "$INPUT_FILES"

folder=$RUNNER_TEMP/rehearse
base_url=${INPUT_BASE_URL:-$(release_url)}
export PATH=$folder:$PATH
REHEARSE_BASE_URL=$base_url REHEARSE_INSTALL_DIR=$folder sh "$root/install.sh"
echo "$folder" >>"$GITHUB_PATH"
# A config that does not ask for the sandbox must still run.
if ! said=$(prepare_sandbox 2>&1); then
  echo "rehearse: the sandbox was not prepared: ${said##*$'\n'}" >&2
fi
exec "$folder/rehearse" "${arguments[@]}"
