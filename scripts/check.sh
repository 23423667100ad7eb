# ./dev check. Those that need a build of their own keep it in build/checks/.

checks_folder=$build/checks
check_names=(quick asan tsan oclgrind vulkan vectors aarch64 mingw)
quick_suites=(unit_tests batch_tests)
sanitized_suites=(
  "${quick_suites[@]}" cluster_tests conformance_tests fault_tests planner_property_tests
  threads_context threads_contract
)

build_targets() {
  configure
  cmake --build "$build" --target "$@"
}

# build_preset PRESET TARGET...
build_preset() {
  [[ -f $checks_folder/$1/build.ninja ]] || cmake -S "$root" --preset "$1"
  cmake --build "$checks_folder/$1" --target "${@:2}"
}

# run_suites FOLDER REGEX [ARG...]
run_suites() {
  ctest --test-dir "$1" --output-on-failure --no-tests=error --tests-regex "^($2)\$" "${@:3}"
}

# without_reports NAME COMMAND... fails if a sanitizer has reported, in whichever process.
# Tests expect some commands to fail, and would not notice that a sanitizer was the cause.
without_reports() {
  local reports=$checks_folder/reports/$1 report status=0
  rm -rf "$reports"
  mkdir -p "$reports"
  ASAN_OPTIONS=log_path=$reports/asan:allocator_may_return_null=1 \
    UBSAN_OPTIONS=log_path=$reports/ubsan:print_stacktrace=1 \
    TSAN_OPTIONS=log_path=$reports/tsan:allocator_may_return_null=1:die_after_fork=0 \
    "${@:2}" || status=$?
  for report in "$reports"/*; do
    [[ -s $report ]] || continue
    head -n 60 "$report"
    fail "this and any other reports are in $reports"
  done
  return "$status"
}

# without_complaints REGEX COMMAND... fails if the command does, or prints a line that matches.
without_complaints() {
  mkdir -p "$checks_folder"
  "${@:2}" 2>&1 | tee "$checks_folder/output"
  if grep --quiet --extended-regexp "$1" "$checks_folder/output"; then
    fail "the tests have passed, but not without the complaints above"
  fi
}

# run_sanitized PRESET SUITE...
run_sanitized() {
  install_packages "${build_packages[@]}" "${sanitizer_packages[@]}"
  build_preset "$1" voxloom_cli "${@:2}"
  local names
  names=$(IFS='|' && echo "${*:2}")
  # Mesa's Vulkan drivers leak, and are unloaded before a suppression could name them.
  VK_ICD_FILENAMES=/nonexistent VOXLOOM_TEST_DEVICES=cpu without_reports "$1" \
    run_suites "$checks_folder/$1" "$names|check_(ops|format)_.*"
}

check_asan() {
  run_sanitized asan "${sanitized_suites[@]}" abi_tests command_tests dicom_test formats_test \
    zarr_test
}

check_tsan() {
  run_sanitized tsan "${sanitized_suites[@]}"
}

# The ordinary tests and plugins, with the sanitized library in the place of the ordinary one.
check_library_with_asan() {
  install_packages "${sanitizer_packages[@]}"
  build_targets "${quick_suites[@]}"
  build_preset asan voxloom
  local suite runtime folder=$checks_folder/quick
  rm -rf "$folder"
  mkdir -p "$folder"
  cp "$checks_folder/asan/lib/libvoxloom.so.1" "$folder"
  ln --symbolic "$build/lib/voxloom" "$folder"
  runtime=$(clang-19 "--print-file-name=libclang_rt.asan-$(uname -m).so")
  for suite in "${quick_suites[@]}"; do
    without_reports quick env VOXLOOM_TEST_DEVICES=cpu LD_PRELOAD="$runtime" \
      LD_LIBRARY_PATH="$folder" "$build/tests/$suite" --gtest_brief=1
  done
}

# simulate_with OPTIONS COMMAND... OpenCL 1.2 has no atomic load, so the prelude has one for this.
simulate_with() {
  CI=true VOXLOOM_TEST_DEVICES=opencl:oclgrind VOXLOOM_CACHE_DIR=$PWD/cache \
    oclgrind --data-races --check-api --max-errors 9 --build-options "-DVX_STRICT_ATOMICS $1" "${@:2}"
}

# Oclgrind lacks some of the intrinsics that its optimiser emits, and is slow without the optimiser.
simulate() {
  local status=0
  simulate_with "" "$@" >log 2>&1 || status=$?
  if grep --quiet 'Undefined external function: llvm' log; then
    simulate_with "-cl-opt-disable -Dalways_inline=noinline" "$@"
  else
    cat log
    return "$status"
  fi
}

make_tour_inputs() {
  local apply=("$build/bin/voxloom" apply --device cpu)
  "${apply[@]}" phantom grid.npy 'size=[19,9,3]'
  "${apply[@]}" expr grid.npy image.npy 'code=(7*x*x + 13*y*y + 29*x*z) % 251' type=uint16
  "${apply[@]}" divide image.npy real.npy value=7
  "${apply[@]}" abs image.npy wide.npy type=int64
  "${apply[@]}" phantom tall.npy 'size=[3,100]'
  "${apply[@]}" crop image.npy small.npy size=3
  "${apply[@]}" threshold_otsu image.npy mask.npy
  "${apply[@]}" label mask.npy labels.npy
}

# check_oclgrind [REGEX]. It runs one kernel at a time, so tests with threads or tiles are left out.
check_oclgrind() (
  local words complaints='^\s+Kernel: |Oclgrind - |OCLGRIND'
  local probes='*Barriers*:*FourWide*:*Atomics*:*Reinterpreted*:*Strided*:*Follows*:*Operands*'
  install_packages oclgrind
  build_targets voxloom_cli plugins/all dialect_tests
  rm -rf "$checks_folder/oclgrind"
  mkdir -p "$checks_folder/oclgrind"
  cd "$checks_folder/oclgrind" || return
  [[ -n ${1:-} ]] || without_complaints "$complaints" \
    simulate "$build/tests/dialect_tests" --gtest_brief=1 --gtest_filter="$probes"
  make_tour_inputs
  grep -v '^#' "$root/tests/dialect/tour.txt" | grep -E "${1:-.}" | while read -ra words; do
    echo "${words[*]}"
    without_complaints "$complaints" \
      simulate "$build/bin/voxloom" apply "${words[@]}" --device opencl:oclgrind </dev/null
  done
)

# check_vulkan [FILTER]
check_vulkan() {
  local suite suites=(dialect_tests conformance_tests planner_property_tests)
  build_targets voxloom_cli "${suites[@]}"
  export CI=true VOXLOOM_TEST_DEVICES=vulkan VOXLOOM_CACHE_DIR=$build/kernel-cache
  export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  export VK_LAYER_SETTINGS_PATH=$root/tests/dialect/vk_layer_settings.txt
  [[ $(VK_LOADER_DEBUG=layer "$build/bin/voxloom" devices 2>&1) =~ Insert\ instance\ layer\ \"?$VK_INSTANCE_LAYERS ]] ||
    fail "Vulkan does not load its validation layer"
  for suite in "${suites[@]}"; do
    without_complaints 'Validation (Error|Warning|Performance Warning)' \
      "$build/tests/$suite" --gtest_brief=1 --gtest_filter="${1:-*/vulkan*}"
  done
}

# check_vectors [REGEX]. The levels are those that plugins/CMakeLists.txt has compiled.
check_vectors() {
  [[ $(uname -m) == x86_64 ]] || fail "the vector levels are those of x86-64"
  local level chosen=${1:-'conformance_tests|planner_property_tests|catalogue_.*|check_ops_.*'}
  [[ -n ${1:-} ]] || install_python_packages
  build_targets voxloom_cli vector_cap conformance_tests planner_property_tests
  for level in AVX3 AVX2 SCALAR; do
    (
      export LD_PRELOAD=$build/tests/vector_cap.so VECTOR_CAP=$level VOXLOOM_TEST_DEVICES=cpu
      if "$build/bin/voxloom" devices --verbose --device cpu | grep -E "vector instructions +$level\$"; then
        run_suites "$build" "$chosen"
      elif [[ $level == SCALAR ]]; then
        fail "the vector level could not be lowered"
      else
        echo "This processor lacks $level, so that level is not tested"
      fi
    )
  done
}

# Unpacks Debian's arm64 libraries into a folder, and leaves the system's packages alone.
fetch_arm_libraries() {
  local folder=$checks_folder/aarch64-root package
  [[ ! -f $folder/complete ]] || return 0
  mkdir -p "$folder"/{lists/partial,packages}
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State::lists="$folder/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$folder")
  "${apt[@]}" update || true
  (cd "$folder/packages" && "${apt[@]}" download "${arm_libraries[@]}")
  for package in "$folder"/packages/*.deb; do
    dpkg-deb --extract "$package" "$folder"
  done
  touch "$folder/complete"
}

check_aarch64() {
  install_packages cmake ninja-build ccache g++-aarch64-linux-gnu qemu-user
  fetch_arm_libraries
  export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
  export QEMU_SET_ENV=LD_LIBRARY_PATH=$checks_folder/aarch64-root/usr/lib/aarch64-linux-gnu
  build_preset aarch64 conformance_tests
  VOXLOOM_TEST_DEVICES=cpu run_suites "$checks_folder/aarch64" conformance_tests --verbose
}

check_mingw() {
  install_packages cmake ninja-build g++-mingw-w64-x86-64-posix
  local folder=$checks_folder/mingw prefix=x86_64-w64-mingw32 plugin
  cmake -S "$root/tests/package/mingw" -B "$folder" -G Ninja -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_C_COMPILER=$prefix-gcc-posix -DCMAKE_CXX_COMPILER=$prefix-g++-posix
  cmake --build "$folder"
  for plugin in "$folder"/*.dll; do
    $prefix-objdump -p "$plugin" | grep -c voxloom_plugin_v1 >/dev/null ||
      fail "$plugin exports no entry point"
  done
}

# What CI runs. The tests themselves have the dialect under Vulkan's validation layer.
check_quick() {
  check_library_with_asan
  check_oclgrind '^(label|measure|gaussian|threshold_otsu) '
  check_vectors conformance_tests
}

run_check() {
  [[ " ${check_names[*]} " == *" $1 "* ]] ||
    fail "there is no check '$1'; the checks are ${check_names[*]}" 2
  export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)}
  "check_$1" "${@:2}"
  echo "The check '$1' has passed"
}
