#!/usr/bin/env bash
# Usage: completion_test.sh COMMAND COMPLETION_SCRIPT
set -euo pipefail
program=$1
# shellcheck source=packaging/voxloom.bash
source "$2"

# expect OFFERED WORD...
expect() {
  COMP_WORDS=("$program" "${@:2}")
  COMP_CWORD=$(($# - 1))
  _voxloom "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  if [[ ${COMPREPLY[*]} != "$1" ]]; then
    echo "'${*:2}' offers '${COMPREPLY[*]}', not '$1'"
    exit 1
  fi
}

expect "check convert" c
expect plugin p
expect "list new check" plugin ""
expect "--resume --report" run a.yaml --re
expect --kind plugin new --k
expect "threshold_li threshold_local" apply threshold_l
expect "cpu cuda" run --device c
expect "" run plate
expect run --device vulkan : 0 -q ru
expect gaussian --device = cpu apply -q gau
expect "--resume --report" -q run --re
expect "cpu cuda" run --device = c
expect "" --plugin-path p
