// NIfTI-1 and NIfTI-2 headers, as nifti1.h and nifti2.h define them.
#pragma once

#include "storage/layout.hpp"
#include "storage/source.hpp"

namespace nifti {

struct Header {
  /// With the type of the stored values.
  vx_image_info info = vx::blank_info();
  bool swapped = false;
  /// Whether the pixels are in a file of their own.
  bool pair = false;
  /// Where the pixels start in the uncompressed file.
  int64_t offset = 0;
  double slope = 1;
  double intercept = 0;
};

bool has_signature(std::string_view head);
Header read_header(storage::Source& source, const vx_sink* warnings);
/// All that precedes the pixels. NIfTI-2 is used only for lengths that NIfTI-1 cannot hold.
std::string header_bytes(const vx_image_info& info);

/// 8-bit colours are interleaved; other channels are NIfTI's fifth axis, after time.
storage::AxisOrder axis_order(const vx_image_info& info);

}  // namespace nifti
