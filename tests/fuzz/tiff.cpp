// TIFF pages, OME-XML and its sets of files, and the descriptions of ImageJ, tifffile and LSM.
#include "reading.hpp"

void fuzz::try_input(std::string_view input) {
  static const Formats formats = load_formats({"tiff"});
  try_files(formats, input);
}
