#!/usr/bin/env bash
# A generated plugin builds, passes its tests, and gives one result on every backend.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

voxloom plugin new test --kind kernel --quiet
build_project test test/build
ctest --test-dir test/build --output-on-failure
for device in ${VOXLOOM_TEST_DEVICES:-cpu opencl vulkan}; do
  voxloom run test/example.yaml -o result=again.tif --plugin-path test/build --device "$device" --no-fallback
  cmp test/out/result.tif again.tif
done

for kind in expression reduction host format backend; do
  voxloom plugin new "${kind}_in_c" --kind $kind --language c --quiet
  build_project "${kind}_in_c" "$kind"
  ctest --test-dir "$kind" --output-on-failure -R example
done
