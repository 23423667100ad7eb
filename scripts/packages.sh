# The Debian 12 and Ubuntu 24.04 packages that ./dev installs.

build_packages=(
  ccache cmake dpkg-dev file g++ make ninja-build
  libboost-dev libboost-filesystem-dev libboost-program-options-dev
  libfmt-dev libhwy-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev
  ocl-icd-opencl-dev opencl-headers pocl-opencl-icd
  glslang-dev glslang-tools libvulkan-dev mesa-vulkan-drivers spirv-tools vulkan-validationlayers
  libbz2-dev libinsighttoolkit5-dev libjpeg-dev libnifti2-dev libpng-dev libpugixml-dev
  libblosc-dev libdeflate-dev libgdcm-dev libtiff-dev libzstd-dev zlib1g-dev
  libgmock-dev libgtest-dev
)
test_packages=(clang-19 git pkgconf)
fuzz_packages=(clang-19 libclang-rt-19-dev llvm-19)
python_packages=(python3-dev python3-venv)
format_packages=(clang-format-19)
lint_packages=(clang-format-19 jq shellcheck)
bundle_packages=(libegl1 libgl1 libglx0 libopengl0 libvulkan1 patchelf)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
# Debian 12's, for arm64. They are unpacked, not installed.
arm_libraries=(
  libboost1.74-dev libboost-program-options1.74-dev libboost-program-options1.74.0
  libfmt-dev libfmt9 libgmock-dev libgtest-dev libhwy-dev libhwy1 libyaml-cpp-dev libyaml-cpp0.7
  nlohmann-json3-dev
)

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "dev: there is no apt-get here, so these or their like must be present: $*" >&2
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "run this as root first: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One unreachable repository fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes \
    --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}
