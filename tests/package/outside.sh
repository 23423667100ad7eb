# shellcheck shell=bash disable=SC2034
# Starts a test in an empty folder, with the install on the PATH. Its arguments are the install and
# the checkout.
set -euo pipefail

prefix=$1
checkout=$2
examples=$prefix/share/voxloom/examples
export PATH=$prefix/bin:$PATH
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT
cd "$work"

# build_project SOURCE BUILD [OPTION...]
build_project() {
  cmake -S "$1" -B "$2" -G Ninja "${@:3}" >/dev/null
  cmake --build "$2"
}
