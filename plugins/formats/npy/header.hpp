// The header of a .npy file, versions 1 to 3, as numpy.lib.format describes it.
#pragma once

#include <voxloom/sdk/format.hpp>

namespace npy {

inline constexpr std::string_view magic = "\x93NUMPY";
/// Enough to hold the magic, the version and the header's length.
inline constexpr size_t preamble_bytes = 12;

struct Header {
  vx_image_info info;
  bool swapped;
  bool fortran_order;
  bool boolean;
};

/// Where the pixels start.
size_t header_bytes(std::string_view preamble);
Header parse_header(std::string_view text);
std::string header_text(const vx_image_info& info);

/// The axes that a file of this rank has when it is read.
std::string_view axes_of_rank(size_t rank);

}  // namespace npy
