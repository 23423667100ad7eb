// Zarr's and OME-Zarr's metadata, shard indices and chunks.
#include "reading.hpp"

void fuzz::try_input(std::string_view input) {
  static const Formats formats = load_formats({"zarr"});
  try_files(formats, input);
}
