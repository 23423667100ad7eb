# ./dev fuzz. It has a build folder of its own, with only the code that parses.

fuzz_folder=$build/fuzz
fuzz_targets=(expression pipeline items records tiff zarr headers dicom)

configure_fuzzing() {
  local flags="-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS"
  flags+=" -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-sanitize=vptr"
  [[ -f $fuzz_folder/build.ninja ]] ||
    cmake -S "$root" -B "$fuzz_folder" -G Ninja -DCMAKE_BUILD_TYPE=Fuzz -DVOXLOOM_FUZZ="$build" \
      -DCMAKE_{C,CXX}_FLAGS="$flags" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
}

# fuzz_one TARGET SECONDS. It goes on after a finding, and keeps its corpus for the next time.
fuzz_one() {
  local folder=$fuzz_folder/$1 status=0 scratch
  rm -rf "$folder/findings"
  mkdir -p "$folder"/{corpus,findings}
  # Most inputs are files, which are several times as quick to make in memory.
  scratch=$(mktemp --directory --tmpdir=/dev/shm 2>/dev/null || mktemp --directory)
  TMPDIR=$scratch "$fuzz_folder/bin/fuzz_$1" "$folder"/{corpus,seeds} \
    -max_total_time="$2" -max_len=8192 -timeout=10 -malloc_limit_mb=1000 -rss_limit_mb=2500 \
    -fork=1 -ignore_{crashes,timeouts,ooms}=1 -dict="$folder/words" \
    -artifact_prefix="$folder/findings/" >"$folder/log" 2>&1 || status=$?
  echo "$1: $(grep '^#' "$folder/log" | tail -n 1)"
  # Forked runs pass over a seed that fails, so the seeds are also run alone.
  TMPDIR=$scratch "$fuzz_folder/bin/fuzz_$1" "$folder/seeds" -runs=0 -timeout=10 \
    -artifact_prefix="$folder/findings/" >>"$folder/log" 2>&1 || status=$?
  rm -rf "$scratch"
  ! find "$folder/findings" -type f -not -name 'slow-unit-*' | grep . && ((status == 0))
}

run_fuzzers() {
  local seconds=600 target failed=()
  if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
  fi
  (($# > 0)) || set -- "${fuzz_targets[@]}"
  for target in "$@"; do
    [[ " ${fuzz_targets[*]} " == *" $target "* ]] ||
      fail "there is no fuzz target '$target'; the targets are ${fuzz_targets[*]}" 2
  done
  install_packages "${fuzz_packages[@]}"
  install_python_packages
  build_product
  configure_fuzzing
  cmake --build "$fuzz_folder" --target "${@/#/fuzz_}"
  "$build/python/bin/python" -B "$root/tests/fuzz/seeds.py" "$build/bin/voxloom" "$fuzz_folder" "$@"
  for target in "$@"; do
    fuzz_one "$target" "$seconds" || failed+=("$target")
  done
  ((${#failed[@]} == 0)) ||
    fail "findings in ${failed[*]}; $fuzz_folder/bin/fuzz_TARGET FILE shows one again"
}
