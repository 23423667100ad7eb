# ./dev bundle. Libraries are sought in lib/, then among the host's, then in lib/fallback/.

bundle_marker=.voxloom-bundle

# These belong with the host's kernel and drivers, and never come along.
host_libraries='^(ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|util|OpenCL)\.so.*)$'
# A host's drivers may need newer versions of these than ours.
compiler_libraries='^lib(gcc_s|stdc\+\+)\.so'
# NVIDIA's Vulkan driver opens these by name, and hosts without a display often lack them.
glvnd_libraries=(libEGL.so.1 libGL.so.1 libGLX.so.0 libGLdispatch.so.0 libOpenGL.so.0)

# Prints the paths of the libraries that the given files need, directly or not.
libraries_of() {
  LD_LIBRARY_PATH=$build/lib ldd "$@" | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u
}

# copy_libraries FOLDER, with paths on stdin. Skips what is the host's or already in the bundle.
copy_libraries() {
  local path name
  while read -r path; do
    name=${path##*/}
    if [[ ! $name =~ $host_libraries && ! -e $draft/lib/$name && ! -e $draft/lib/fallback/$name ]]; then
      if [[ $name =~ $compiler_libraries ]]; then
        install -m 644 "$path" "$draft/lib/fallback/"
      else
        install -m 644 "$path" "$1/"
      fi
      copy_licence "$path"
    fi
  done
}

copy_licence() {
  local path package
  path=$(realpath "$1")
  # dpkg knows some files by their paths from before /lib was merged into /usr/lib.
  package=$(dpkg-query --search "$path" "${path#/usr}" 2>/dev/null | sed -n '1s/:.*//p' || true)
  if [[ -f /usr/share/doc/$package/copyright ]]; then
    install -D -m 644 "/usr/share/doc/$package/copyright" "$draft/share/voxloom/licences/$package"
  fi
}

# set_run_paths PATH_TO_LIB FILE...
set_run_paths() {
  local lib=\$ORIGIN/$1 file
  for file in "${@:2}"; do
    patchelf --set-rpath "$lib:$system_folder:/usr/lib64:$lib/fallback" "$file"
  done
}

# A driver searches no run path of ours, but it gets a library that is already loaded. So the
# bundle's loader brings the glvnd libraries in with it.
add_vulkan_loader() {
  local name paths=("$system_folder/libvulkan.so.1" "${glvnd_libraries[@]/#/$system_folder/}")
  { printf '%s\n' "${paths[@]}" && libraries_of "${paths[@]}"; } | copy_libraries "$draft/lib/fallback"
  for name in "${glvnd_libraries[@]}"; do
    patchelf --add-needed "$name" "$draft/lib/fallback/libvulkan.so.1"
  done
}

fill_bundle() {
  local plugins
  cmake --install "$build" --prefix "$draft" --strip >/dev/null
  install -D -m 644 "$root/LICENSE" "$draft/share/voxloom/licences/voxloom"
  mkdir "$draft/lib/fallback"
  # A plugin may have a program of its own beside it.
  mapfile -d '' plugins < <(find "$draft/lib/voxloom" -type f ! -name '*.manifest' -print0)
  libraries_of "$draft"/bin/* "${plugins[@]}" | copy_libraries "$draft/lib"
  add_vulkan_loader
  set_run_paths ../lib "$draft"/bin/*
  set_run_paths . "$draft"/lib/*.so*
  set_run_paths .. "${plugins[@]}" "$draft"/lib/fallback/*
  # A host may have several OpenCL loaders, and only its own search order finds the one that knows
  # its drivers.
  patchelf --set-rpath "\$ORIGIN/.." "$draft/lib/voxloom/backend_opencl.so"
  "$draft/bin/voxloom" ops >/dev/null
  echo "./dev bundle made this folder, and may replace all that it holds." >"$draft/$bundle_marker"
}

make_bundle() {
  local folder
  folder=$(realpath --canonicalize-missing -- "$1")
  if [[ -e $folder && ! -f $folder/$bundle_marker ]] && [[ ! -d $folder || -n $(ls -A "$folder") ]]; then
    fail "$1 exists and is not a bundle; name a new or empty folder" 2
  fi
  build_product
  install_packages "${bundle_packages[@]}"
  system_folder=/usr/lib/$(g++ -print-multiarch)

  draft=$(mktemp --directory)
  trap 'rm -rf "$draft"' EXIT
  fill_bundle
  mkdir -p "$folder"
  find "$folder" -mindepth 1 -delete
  find "$draft" -mindepth 1 -maxdepth 1 -exec mv --target-directory "$folder" {} +
  echo "The bundle takes $(du -sh "$folder" | cut -f 1). Copy it anywhere and run $folder/bin/voxloom"
}
