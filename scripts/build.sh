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

build_everything() {
  configure
  cmake --build "$build"
}

install_python_references() {
  local wanted=$root/tests/catalogue/requirements.txt
  if ! cmp -s "$wanted" "$build/python/requirements.txt"; then
    python3 -m venv "$build/python"
    "$build/python/bin/pip" install --quiet --requirement "$wanted"
    cp "$wanted" "$build/python/"
  fi
}

run_tests() {
  install_packages "${test_packages[@]}"
  build_everything
  install_python_references
  ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
}
