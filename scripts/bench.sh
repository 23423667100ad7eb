# ./dev bench.

run_benchmark() {
  local tools=$build/bench wanted=$root/tests/bench/requirements.txt
  build_product
  if ! cmp -s "$wanted" "$tools/requirements.txt"; then
    install_packages python3-venv
    # GPU peers depend on the driver, so they come from the system's Python if it has them.
    python3 -m venv --system-site-packages "$tools"
    "$tools/bin/pip" install --quiet --requirement "$wanted"
    cp "$wanted" "$tools/"
  fi
  "$tools/bin/python" -B "$root/tests/bench/compare.py" --voxloom "$build/bin/voxloom" "$@"
}
