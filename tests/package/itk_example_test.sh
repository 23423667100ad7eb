#!/usr/bin/env bash
# The ITK tutorial's program builds against the install, and gets ITK's result.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

[[ -e $prefix/lib/voxloom/format_itk.so ]] || exit 77

build_project "$examples/itk" build -DCMAKE_BUILD_TYPE=Debug
voxloom apply phantom chest.mha kind=ct 'size=[48,44,40]'
build/air chest.mha "$examples/itk/air.yaml" cpu | tee air.txt
grep -qx '[1-9][0-9]* regions of air; 0 of 84480 voxels differ' air.txt
