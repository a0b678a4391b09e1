# shellcheck shell=bash
# What the commands of ./dev share. They source this file.
set -euo pipefail

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# Debian's Python modules are there for Debian's interpreter only, whatever comes first in PATH.
python=/usr/bin/python3

# require GROUP...: installs what is missing of those groups in packages.txt.
require () {
  local wanted missing sudo=()
  wanted=$(for group; do sed -n "s/^$group: *//p" "$top/build-aux/packages.txt"; done | xargs -n1)

  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Install the equivalents of: $(xargs <<<"$wanted")" >&2
    return
  fi

  mapfile -t missing < <(
    dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' |
      sed -n 's/^installed //p' | grep -vxFf - <(sort -u <<<"$wanted")
  )
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  # One unreachable third-party source fails the update, yet need not fail the install.
  "${sudo[@]}" apt-get update -qq || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# configure FOLDER [OPTION...]: sets up a build folder of the checkout. Warnings are errors in CI.
configure () {
  local folder=$top/$1 options=("${@:2}")
  [[ -z ${CI-} ]] || options+=(-Dwerror=true)

  if [[ -e $folder/build.ninja ]]; then
    meson configure "$folder" "${options[@]}"
  else
    meson setup "$folder" "$top" "${options[@]}"
  fi
}

# build FOLDER [OPTION...]
build () {
  configure "$@"
  ninja -C "$top/$1"
}

# run_tests FOLDER [PYTEST-ARGUMENT...]: runs a build's unit tests and then pytest, both even if the
# first fail, and ends on the count of all.
run_tests () {
  local folder=$top/$1 status=0 selection=()
  local reports=("$folder"/meson-logs/{testlog,pytest}.junit.xml)
  [[ -n ${CI-} ]] || selection=(-m 'not slow')

  rm -f "${reports[@]}"
  meson test -C "$folder" --no-rebuild --print-errorlogs --timeout-multiplier 4 || status=1
  SLIPWAY_BUILD_DIR=$folder "$python" -m pytest --numprocesses auto --maxprocesses 4 \
    --junit-xml "${reports[1]}" "${selection[@]}" "${@:2}" || status=1
  "$python" "$top/build-aux/count_tests.py" "$status" "${reports[@]}"
  return "$status"
}
