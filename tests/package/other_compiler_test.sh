#!/usr/bin/env bash
# Plugins from Clang, through pkg-config, in a host from GCC.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra flags < <(pkg-config --cflags voxloom-sdk)
templates=$prefix/share/voxloom/templates
clang-19 -std=c99 -pedantic-errors -shared -fPIC "${flags[@]}" "$templates/host/plugin.c" -o in_c.so
clang++-19 -std=c++20 -shared -fPIC "${flags[@]}" "$templates/host/plugin.cpp" -o in_cpp.so
voxloom plugin check in_c.so --device cpu
voxloom plugin check in_cpp.so --device cpu

read -ra flags < <(pkg-config --cflags --libs voxloom)
clang++-19 -std=c++20 "$examples/embedding/count_nuclei.cpp" "${flags[@]}" -o count_nuclei
./count_nuclei cpu | grep -x '2 objects; the largest has 100 pixels'
