// The directories of a TIFF file.
#pragma once

#include <vector>

#include "handle.hpp"

namespace tiff_format {

/// "c" keeps strips as they are stored, and "h" leaves the first directory unread.
inline constexpr const char* reading_mode = "rmc";
inline constexpr const char* header_only_mode = "rmch";

using SharedPath = std::shared_ptr<const std::filesystem::path>;
/// Pixels per unit along x and y, as in the resolution tags; 0 where a tag is absent.
using Resolution = std::array<float, 2>;

/// What the pages of one stack have in common.
struct PageShape {
  int64_t width = 0;
  int64_t height = 0;
  int64_t samples = 1;
  int bits = 0;
  int sample_format = SAMPLEFORMAT_UINT;

  auto operator<=>(const PageShape&) const = default;
};

struct Page {
  SharedPath file;
  uint64_t directory = 0;
  PageShape shape;
  bool color = false;
  /// A thumbnail, a pyramid level or a mask.
  bool extra = false;
  int orientation = ORIENTATION_TOPLEFT;
  bool planar = false;
  bool tiled = false;
  /// Of a strip or a tile.
  int64_t block_width = 0;
  int64_t block_height = 0;
  /// Where the pixels start if they lie uncompressed and without gaps, or else 0.
  int64_t raw_start = 0;
  /// Why the pixels cannot be read, if so.
  std::string fault;
  /// tifffile's description of an array that starts here.
  std::string array;
  /// The directories of its smaller versions.
  std::vector<uint64_t> levels;

  [[nodiscard]] int64_t block_samples() const { return planar ? 1 : shape.samples; }
  /// Here c counts samples.
  [[nodiscard]] vx_region box() const {
    return {{}, {shape.width, shape.height, 1, shape.samples, 1}};
  }
};

using Pages = std::vector<Page>;

/// A file's pages, and what the first says about all.
struct Listing {
  std::string description;
  Resolution resolution{};
  /// Zeiss's CZ_LSMINFO tag.
  std::string lsm_record;
  int64_t file_size = 0;
  Pages pages;
};

Listing list_pages(const std::filesystem::path& path);

/// These describe the handle's current directory.
Page current_page(const Handle& handle, const SharedPath& file);
bool is_jpeg_in_luma_and_chroma(const Handle& handle);

/// The narrowest type that holds the page's samples.
vx_type pixel_type(const PageShape& shape);

}  // namespace tiff_format
