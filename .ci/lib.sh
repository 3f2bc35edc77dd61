# Sourced by the scripts in this folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false

# Holds everything that a script makes outside the checkout.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
  printf '\n== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"
}

# conda_tool SPEC PROGRAM: installs SPEC from conda-forge unless it is cached, and prints its bin folder.
conda_tool() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/inkproof-ci/${1/=/-}
  if ! "$prefix/bin/$2" --version >/dev/null 2>&1; then
    command -v micromamba >/dev/null || { echo "Install micromamba, or put $1 on PATH." >&2; return 1; }
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1" >&2 || return
  fi
  echo "$prefix/bin"
}

use_node_24() {
  [[ $(node --version) == v24.* ]] && return
  local bin
  bin=$(conda_tool nodejs=24 node)
  PATH=$bin:$PATH
}

use_actionlint() {
  command -v actionlint >/dev/null && return
  local bin
  bin=$(conda_tool actionlint actionlint)
  PATH=$PATH:$bin
}

# copy_checkout DIR: every file that git does not ignore, uncommitted changes included.
copy_checkout() {
  mkdir -p "$1"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --create --null --ignore-failed-read --files-from - | tar -C "$1" --extract --no-same-owner
}
