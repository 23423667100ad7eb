# ./dev demo.

run_demo() {
  local image=${1:-} voxloom=$build/bin/voxloom folder=$root/voxloom-demo
  [[ -z $image || -e $image ]] || fail "there is no file $image" 2
  build_product
  if [[ -z $image ]]; then
    image=$folder/phantom.tif
    "$voxloom" apply phantom "$image" kind=nuclei --quiet
  fi
  "$voxloom" run "$root/apps/examples/nuclei.yaml" --quiet -i "image=$image" \
    -o "nuclei=$folder/labels.tif" -o "table=$folder/nuclei.csv" -o "picture=$folder/overlay.png"
  cat <<EOF

Nuclei found in $image: $(($(wc -l <"$folder/nuclei.csv") - 1))

  labels   $folder/labels.tif
  table    $folder/nuclei.csv
  overlay  $folder/overlay.png
EOF
}
