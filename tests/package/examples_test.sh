#!/usr/bin/env bash
# The tutorials' code builds against the install, and does what they say.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

build_project "$examples/embedding" embedding
embedding/count_nuclei cpu | grep -x '2 objects; the largest has 100 pixels'

build_project "$examples/plugin" plugin
voxloom plugin check plugin/sharpen.so
