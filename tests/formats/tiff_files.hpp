// TIFF files as other programs write them, built here with libtiff.
#pragma once

#include <tiffio.h>

#include "formats.hpp"

namespace formats {

inline constexpr uint32_t width = 37;
inline constexpr uint32_t height = 21;
inline constexpr uint32_t block = 16;

struct Recipe {
  int pages = 1;
  int samples = 1;
  int bits = 8;
  int compression = COMPRESSION_NONE;
  int photometric = PHOTOMETRIC_MINISBLACK;
  bool tiled = false;
  bool planar = false;
  const char* mode = "w";
  std::string description{};
  double resolution = 72;
  /// The SubfileType of a smaller page that ends the file, or -1 for none.
  int small_page = -1;
  /// The number of the first page, from which its values follow.
  int first_page = 0;
  /// Whether each page has a version of half its size below it.
  bool pyramid = false;
  /// Whether a page of half the size follows the others.
  bool half_after = false;
  /// Whether `description` is on every page.
  bool repeated = false;
  std::string lsm_record{};
};

uint32_t value_at(const Recipe& recipe, uint32_t x, uint32_t y, int sample, int page);
/// A description of one image whose planes have the recipes' size.
std::string ome(const std::string& attributes, const std::string& contents = "");

class Tiff : public FormatTest {
 protected:
  /// Writes a file and gives its name.
  std::string make(const Recipe& recipe, const std::string& name = "a.tif") const;
  /// Checks that the image's planes are these pages, for each sample in turn.
  static void expect_pages(const Image& image, const Recipe& recipe, const std::vector<int>& pages);
};

}  // namespace formats
