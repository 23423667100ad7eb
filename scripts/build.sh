# ./dev build and ./dev test.

# Ninja configures again by itself once the preset has been applied. A folder that plain CMake
# configured may have another generator, so its cache is started afresh.
configure() {
  install_packages "${build_packages[@]}"
  if [[ ! -f $build/build.ninja ]] || ! grep -qsx 'VOXLOOM_TESTS:BOOL=ON' "$build/CMakeCache.txt"; then
    cmake -S "$root" --preset dev --fresh
  fi
}

build_product() {
  configure
  cmake --build "$build" --target apps/all plugins/all
}

# Into build/python: what the tests compare with, and what the Python package's build needs.
install_python_packages() {
  local lists=("$root"/tests/{catalogue,python}/requirements.txt)
  if ! cat "${lists[@]}" | cmp -s - "$build/python/requirements.txt"; then
    install_packages "${python_packages[@]}"
    python3 -m venv "$build/python"
    "$build/python/bin/pip" install --quiet "${lists[@]/#/--requirement=}"
    cat "${lists[@]}" >"$build/python/requirements.txt"
    # Ninja then configures again, and finds nanobind.
    [[ ! -f $build/CMakeCache.txt ]] || touch "$build/CMakeCache.txt"
  fi
}

build_everything() {
  install_python_packages
  configure
  cmake --build "$build"
}

run_tests() {
  install_packages "${test_packages[@]}"
  build_everything
  ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
}
