// NumPy, NIfTI, NRRD, MetaImage, PNG, JPEG, BMP, GIPL, MRC and VTK.
#include "reading.hpp"

void fuzz::try_input(std::string_view input) {
  static const Formats formats = load_formats({"itk", "itk_more", "nifti", "npy"});
  try_files(formats, input);
}

// NrrdIO loses a few bytes on a field whose quote is never closed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's name.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:airArrayNew\nleak:airArrayLenSet\nleak:airStrdup\n";
}
