#!/bin/sh
# Installs rehearse for the current user.
#   REHEARSE_BASE_URL     the folder that holds a release's archives and SHA256SUMS
#   REHEARSE_INSTALL_DIR  where the binary goes (default: ~/.local/bin)
# The man page, the completions and the manual go to ~/.local/share, or to the share folder beside that one.
set -eu

# A release fills this in with its own address.
release_url=''

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "there is no build for $(uname -s); on Windows, install inside WSL" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x86_64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) fail "there is no build for $(uname -m)" ;;
  esac
}

download() {
  if has curl; then
    curl -fsSL -o "$work/$1" --url "$base_url/$1"
  elif has wget; then
    wget -q -O "$work/$1" -- "$base_url/$1"
  else
    fail "this needs curl or wget"
  fi || fail "cannot download $base_url/$1"
}

checksum() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Where man and the shells look. A prefix such as /usr/local has a share folder of its own.
share_folder() {
  if [ -n "${REHEARSE_INSTALL_DIR-}" ] && [ -d "$folder/../share" ]; then
    (cd "$folder/../share" && pwd)
  else
    echo "${XDG_DATA_HOME:-$HOME/.local/share}"
  fi
}

install_share() {
  share=$(share_folder)
  # An older manual may have pages that this one lacks.
  if ! { rm -rf "$share/doc/rehearse/docs" && mkdir -p "$share" && cp -R "$work/share/." "$share"; }; then
    echo "The man page, the completions and the manual could not be put in $share."
    return
  fi
  echo "The manual begins with $share/doc/rehearse/README.md"
  # zsh has no folder under the home that it reads by itself.
  # shellcheck disable=SC2016
  if has zsh && ! zsh -fc 'print -l $fpath' | grep -qxF "$share/zsh/site-functions"; then
    echo "For completion in zsh, put this above compinit in ~/.zshrc: fpath+=('$share/zsh/site-functions')"
  fi
}

main() {
  base_url=${REHEARSE_BASE_URL:-$release_url}
  base_url=${base_url%/}
  [ -n "$base_url" ] || fail "set REHEARSE_BASE_URL to the address of a release"
  folder=${REHEARSE_INSTALL_DIR:-$HOME/.local/bin}
  archive=rehearse-$(platform).tar.gz
  [ ! -d "$folder/rehearse" ] || fail "$folder/rehearse is a folder"

  # Beside the binary, so that one rename replaces it, or nothing does.
  work=$(mkdir -p "$folder" && mktemp -d "$folder/.rehearse-XXXXXX") ||
    fail "cannot write in $folder; set REHEARSE_INSTALL_DIR"
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  wanted=$(tr -d '\r*' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name { print tolower($1) }')
  [ -n "$wanted" ] || fail "the release has no $archive"
  download "$archive"
  [ "$(checksum <"$work/$archive")" = "$wanted" ] || fail "$archive does not match its checksum"
  (cd "$work" && tar -xzof "$archive") || fail "cannot unpack $archive"
  version=$("$work/rehearse" --version) || fail "the binary does not run on this system"
  mv -f "$work/rehearse" "$folder/rehearse"

  printf 'Installed %s in %s\n' "$version" "$folder"
  install_share
  case :$PATH: in
    *:"$folder":*) ;;
    *) echo "Add that folder to your PATH." ;;
  esac
}

# Last, so that a download cut short runs nothing.
main
