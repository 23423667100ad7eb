# The check of ./dev lint that includes follow the layers of docs/architecture.md.

# A folder of the framework may include only those before it.
framework_layers=(
  diagnostics threads files yaml plugin device image expr pipeline graph plan execute io batch
  cluster api
)

# forbid REASON PATTERN FOLDER... prints the includes that match an extended regular expression.
forbid() {
  grep --recursive --line-number --extended-regexp "^#include $2" "${@:3}" |
    sed "s|\$|  ($1)|" | grep . && return 1
  return 0
}

check_layering() (
  cd "$root" || return
  local status=0 index folder later own
  for folder in framework/*/; do
    folder=$(basename "$folder")
    if [[ " ${framework_layers[*]} include itk " != *" $folder "* ]]; then
      echo "framework/$folder has no place among the layers in scripts/layering.sh"
      status=1
    fi
  done
  for index in "${!framework_layers[@]}"; do
    later=$(IFS='|' && echo "${framework_layers[*]:index+1}")
    forbid "a later layer" "\"($later)/" "framework/${framework_layers[index]}" || status=1
  done
  own=$(IFS='|' && echo "${framework_layers[*]}")
  forbid "the public API hides the rest" "\"($own)/" framework/{include,itk} || status=1
  forbid "an application sees only the public API" '".*framework/' apps || status=1
  forbid "a plugin sees only the SDK" '<voxloom/[a-z_]+\.hpp' sdk plugins || status=1
  forbid "the host links no driver and no ITK" '[<"](CL/|vulkan/|cuda|itk)' \
    "${framework_layers[@]/#/framework/}" framework/include || status=1
  forbid "it leaves its folder" '"\.\./' sdk framework plugins apps || status=1
  return "$status"
)
