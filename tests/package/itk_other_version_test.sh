#!/usr/bin/env bash
# A program on ITK 5.4 uses plugins that link another ITK. VOXLOOM_TEST_ITK is the prefix of that 5.4.
# shellcheck source=tests/package/outside.sh
source "${0%/*}/outside.sh"

if [[ -z ${VOXLOOM_TEST_ITK:-} ]]; then
  echo "Set VOXLOOM_TEST_ITK to the prefix of an ITK 5.4"
  exit 77
fi
# That ITK may come with a newer C++ library than the compiler's.
build_project "$checkout/tests/itk/other_itk" build -DCMAKE_PREFIX_PATH="$VOXLOOM_TEST_ITK" \
  -DCMAKE_EXE_LINKER_FLAGS="-L$VOXLOOM_TEST_ITK/lib -Wl,-rpath,$VOXLOOM_TEST_ITK/lib"

files=(a.nrrd a.png a.mha a.nii)
for file in "${files[@]}"; do
  voxloom apply phantom "$file" 'size=[64,48]'
done
# ITK writes its complaint about this header to std::cerr.
printf '%s\n' 'ObjectType = Image' 'NDims = 2' 'DimSize = 2 2' 'ElementMin = x' \
  'ElementType = MET_UCHAR' 'ElementDataFile = LOCAL' abcd >broken.mha

build/plain "${files[@]}" broken.mha | tee plain.txt
for job in "${files[@]}" curvature_flow overrides abs; do
  grep -qx "$job: same" plain.txt
done
grep -q '^broken.mha: cannot read' plain.txt

ASAN_OPTIONS=detect_leaks=0 build/sanitized "${files[@]}" | tee sanitized.txt
grep -qx 'abs: same' sanitized.txt
if [[ $(ldd "$prefix/lib/voxloom/ops_itk.so") != *libITKCommon-5.4* ]]; then
  for job in a.nrrd a.png curvature_flow; do
    grep -q "^$job: .*libITKCommon-5.4.*cannot be kept apart.*libasan" sanitized.txt
  done
fi
