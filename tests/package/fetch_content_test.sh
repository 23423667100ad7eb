#!/usr/bin/env bash
# A plugin's project fetches the SDK from a git URL, and a program's project the whole.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

mkdir voxloom
tar -C "$checkout" -c CMakeLists.txt LICENSE README.md apps docs framework packaging plugins sdk | tar -C voxloom -x
git -C voxloom init --quiet --initial-branch main
git -C voxloom add .
git -C voxloom -c user.name=test -c user.email=test@localhost commit --quiet --message Copy

fetch="include(FetchContent)\nFetchContent_Declare(Voxloom GIT_REPOSITORY file://$work/voxloom GIT_TAG main)\nFetchContent_MakeAvailable(Voxloom)"
for example in plugin embedding; do
  cp -r "$examples/$example" .
  sed -i "s|^find_package(Voxloom.*|$fetch|" $example/CMakeLists.txt
done
build_project plugin plugin/build -DVOXLOOM_SDK_ONLY=ON
voxloom plugin check plugin/build/sharpen.so --device cpu

# Building the whole again takes minutes, so this stops at the rules.
cmake -S embedding -B embedding/build -G Ninja >/dev/null
ninja -C embedding/build -t commands count_nuclei | grep -c backend_cpu.so
