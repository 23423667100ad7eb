// Between images and the text of MetaImage headers.
#pragma once

#include <bit>

#include "headed_file.hpp"
#include "storage/fields.hpp"

namespace itk_formats {

inline constexpr bool big_endian = std::endian::native == std::endian::big;

/// The lines up to ElementDataFile, which is always the last.
std::string meta_header_of(const storage::File& file);

void read_meta_header(const storage::Fields& fields, vx_image_info& info, const vx_sink* warnings);

struct MetaHeader {
  static constexpr const char* detached_extension = ".mhd";
  static constexpr const char* compressed_extension = ".zraw";
  static constexpr storage::Framing framing = storage::Framing::zlib;

  static std::string text(const vx_image_info& info, const DataPlace& data);
};

}  // namespace itk_formats
