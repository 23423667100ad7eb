#!/usr/bin/env bash
# install.sh BUILD PREFIX: installs elsewhere, and then moves the install to PREFIX.
set -euo pipefail

rm -rf "$2" "$2-first"
cmake --install "$1" --prefix "$2-first" >/dev/null
mv "$2-first" "$2"
