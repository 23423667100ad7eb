# ./dev format and ./dev lint.

lint_folder=$build/lint

# Prints the project's files that match a regular expression, each followed by a null byte.
project_files() {
  find "$root" -mindepth 1 \( -path "$root/build*" -o -name '.*' \) -prune -o \
    -type f -regextype posix-extended -regex "$1" -print0
}

clang_format() {
  project_files '.*\.(c|h|cpp|hpp|kernel)' | xargs -0 -n 40 -P "$(nproc)" clang-format-19 "$@"
}

format_sources() {
  install_packages "${format_packages[@]}"
  clang_format -i
}

# Keeps the project's own translation units. Clang would try to load GCC's precompiled header from
# beside a plain -include; passed through -Xclang, the header is read as text.
write_lint_database() {
  mkdir -p "$lint_folder/passed"
  jq --arg build "$build/" '
    map(select(.file | startswith($build) | not)) | unique_by(.file) |
    map(.command |= gsub(" -include "; " -Xclang -include -Xclang "))
  ' "$build/compile_commands.json" >"$lint_folder/compile_commands.json"
}

# Runs clang-tidy on one file, unless it has passed with the same flags, checks and headers.
tidy_file() {
  local file=$1 command=$2 object key output
  object=${command##* -o }
  object=${object%% -c *}
  key=$(cd "$build" && {
    echo "$tidy_settings $command"
    ninja -t deps "$object" | sed -n 's/^    //p' | xargs -d '\n' cat "$file"
  } | sha256sum)
  key=$lint_folder/passed/${key%% *}
  [[ ! -e $key ]] || return 0
  if ! output=$("$tidy" -p "$lint_folder" --quiet --extra-arg=-Wno-error \
    --extra-arg=-Wno-unknown-warning-option "$file" 2>&1); then
    grep -v ' generated\.$' <<<"$output"
    return 1
  fi
  touch "$key"
}

# Version 22 passes over system headers, which makes it three times as fast. Not every system has it.
install_clang_tidy() {
  tidy="clang-tidy-22"
  install_packages "$tidy" || true
  if ! command -v "$tidy" >/dev/null; then
    tidy="clang-tidy-19"
    install_packages "$tidy"
  fi
}

clang_tidy() {
  install_clang_tidy
  write_lint_database
  tidy_settings=$({
    "$tidy" --version
    cat "$root/.clang-tidy" "${BASH_SOURCE[0]}"
  } | sha256sum)
  export build lint_folder tidy tidy_settings
  export -f tidy_file
  jq -j '.[] | .file, "\u0000", .command, "\u0000"' "$lint_folder/compile_commands.json" |
    xargs -0 -n 2 -P "$(nproc)" bash -c 'tidy_file "$@"' tidy_file
}

# With the tests' packages at hand, mypy knows NumPy's types.
lint_python() {
  local files sources tools=$build/python/bin
  mapfile -d '' files < <(project_files '.*\.(py|pyi|ipynb)')
  (cd "$root" && "$tools/ruff" check --no-cache "${files[@]}") || return
  # Tests need no annotations.
  mapfile -d '' sources < <(project_files '.*\.pyi?' | grep -zvF "$root/tests/")
  "$tools/mypy" --cache-dir "$lint_folder/mypy" --ignore-missing-imports --disallow-untyped-defs \
    "${sources[@]}"
}

lint_shell() {
  shellcheck --external-sources --check-sourced --source-path="$root" "$root/dev" "$root/.ci/run" "$root"/tests/*/*.sh
}

lint_sources() {
  local failed=()
  install_packages "${lint_packages[@]}"
  clang_format --dry-run -Werror || failed+=("clang-format (./dev format mends it)")
  check_layering || failed+=(layering)
  lint_shell || failed+=(shellcheck)
  # clang-tidy needs the generated headers, and its cache needs Ninja's lists of headers.
  build_everything
  clang_tidy || failed+=(clang-tidy)
  lint_python || failed+=("ruff or mypy")
  ((${#failed[@]} == 0)) || fail "lint failed: ${failed[*]}"
  echo "Lint passed"
}
