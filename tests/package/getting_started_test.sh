#!/usr/bin/env bash
# The commands of the manual's first page work as they are written.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

awk '/^```/ { inside = $0 == "```sh"; next } inside' "$checkout/docs/getting-started.md" >page.sh
bash -eux page.sh
grep --quiet ^A1, out/cells.csv
grep --quiet ^B2, out/cells.csv
grep --quiet B2 plate.html
