#!/usr/bin/env bash
# A program on ITK 5.4 uses plugins that link another ITK. VOXLOOM_TEST_ITK is the prefix of that 5.4.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

if [[ -z ${VOXLOOM_TEST_ITK:-} ]]; then
  echo "Set VOXLOOM_TEST_ITK to the prefix of an ITK 5.4"
  exit 77
fi
plugins_itk=$(ldd "$prefix/lib/voxloom/ops_itk.so" | awk '/libITKCommon/ { print $3 }')
# That ITK may come with a newer C++ library than the compiler's.
build_project "$checkout/tests/itk/other_itk" build -DCMAKE_PREFIX_PATH="$VOXLOOM_TEST_ITK" \
  -DPLUGINS_ITK="$plugins_itk" \
  -DCMAKE_EXE_LINKER_FLAGS="-L$VOXLOOM_TEST_ITK/lib -Wl,-rpath,$VOXLOOM_TEST_ITK/lib"

files=(a.nrrd a.png a.mha a.nii)
for file in "${files[@]}"; do
  voxloom apply phantom "$file" 'size=[64,48]'
done

VOXLOOM_PLUGIN_PATH=build build/plain "${files[@]}" 2>&1 | tee plain.txt
for job in "${files[@]}" curvature_flow overrides abs unchanged; do
  grep -qx "$job: same" plain.txt
done
grep -qx 'The talker is loaded' plain.txt

ASAN_OPTIONS=detect_leaks=0 build/sanitized "${files[@]}" | tee sanitized.txt
grep -qx 'abs: same' sanitized.txt
if [[ $plugins_itk != *libITKCommon-5.4* ]]; then
  for job in a.nrrd a.png curvature_flow; do
    grep -q "^$job: .*libITKCommon-5.4.*cannot be kept apart.*libasan" sanitized.txt
  done
fi
