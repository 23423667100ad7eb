// The lines of a NRRD header. NrrdIO opens any path that a header names, hands its patterns to
// sprintf and overruns its buffers on long lines, so it only gets the fields of the image itself.
#pragma once

#include <vector>

#include "storage/file.hpp"

namespace itk_formats {

struct NrrdLines {
  /// A header without the fields below, comments and free text.
  std::string for_library;
  /// Where the header ends.
  int64_t end = 0;
  int64_t line_skip = 0;
  /// -1 if the pixels end their file.
  int64_t byte_skip = 0;
  /// Empty if the pixels follow the header.
  std::vector<std::string> data_files;
  /// For a list or a pattern, the number of axes in each file: 0 means all but the last.
  std::optional<int64_t> axes_per_file;
};

/// The caller holds the library's lock.
NrrdLines read_nrrd_lines(const storage::File& file);

}  // namespace itk_formats
