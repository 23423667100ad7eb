#!/usr/bin/env bash
# The CUDA backend builds from a copy of its folder and the installed SDK alone.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

cp -r "$checkout/plugins/backends/cuda" source
build_project source build
voxloom plugin list --plugin-path build 2>/dev/null | grep -F 'build/backend_cuda.so)'
voxloom plugin check build/backend_cuda.so
