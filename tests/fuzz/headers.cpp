// NumPy, NIfTI, NRRD, MetaImage, PNG, JPEG, BMP, GIPL, MRC and VTK.
#include "reading.hpp"

void fuzz::try_input(std::string_view input) {
  static const Formats formats = load_formats({"itk", "itk_more", "nifti", "npy"});
  try_files(formats, input);
}
