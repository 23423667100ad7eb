// What a DICOM file says of its frames.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "storage/vector.hpp"

namespace dicom {

using storage::difference;
using storage::dot;
using storage::length;
using storage::moved;
using storage::scaled;
using storage::Vector;

enum class Color { grey, palette, rgb, ybr_full, ybr_partial, other };

enum class Storage {
  /// Samples at a known place in the file.
  plain,
  /// Compressed, at known places.
  fragments,
  /// GDCM must read the whole file: it is deflated, or its samples are packed.
  whole
};

struct Encoding {
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t samples = 1;
  int bits_allocated = 0;
  int bits_stored = 0;
  int high_bit = 0;
  bool is_signed = false;
  bool is_float = false;
  bool planar = false;
  bool big_endian = false;
  /// Each pair of pixels is stored as Y Y Cb Cr.
  bool subsampled = false;
  Color color = Color::grey;
  Storage storage = Storage::plain;
  /// Values of GDCM's enumerations.
  int transfer_syntax = 0;
  int photometric = 0;

  /// Single bits are widened to bytes.
  [[nodiscard]] int64_t sample_bytes() const { return (bits_allocated + 7) / 8; }
  [[nodiscard]] int64_t row_bytes() const {
    return columns * (subsampled ? 2 : samples) * sample_bytes();
  }
  [[nodiscard]] int64_t frame_bytes() const { return rows * row_bytes(); }
};

struct Range {
  int64_t offset;
  int64_t size;
};

struct Frame {
  /// Within its file.
  int64_t index = 0;
  /// Of the header's ranges.
  int64_t first_range = 0;
  int64_t range_count = 0;

  bool placed = false;
  bool calibrated = false;
  bool localizer = false;
  Vector position{};
  Vector along_row = {1, 0, 0};
  Vector along_column = {0, 1, 0};
  /// The last is only the stated distance between slices, or their thickness.
  Vector spacing = {1, 1, 1};
  double slope = 1;
  double intercept = 0;

  /// What tells frames of one position apart as channels: echo, component, segment, energy window.
  std::array<double, 5> channel{};
  double time_point = 0;
  double acquisition = 0;
  double instance = 0;
  /// In seconds: by the clock, and since a trigger or the first frame of a loop.
  double clock = 0;
  double delay = 0;

  [[nodiscard]] Vector normal() const {
    const Vector across = storage::cross(along_row, along_column);
    return scaled(across, 1 / length(across));
  }
};

struct Header {
  /// A report, a plan or a DICOMDIR is not.
  bool is_image = false;
  std::string series_uid;
  std::string series_number;
  std::string description;
  std::string modality;
  std::string instance_uid;
  /// Why the frames cannot be read, although the series is known.
  std::string fault;
  std::string warning;
  Encoding encoding;
  std::vector<Frame> frames;
  std::vector<Range> ranges;

  template <class Visit>
  void visit(const Visit& each) {
    each(is_image, series_uid, series_number, description, modality, instance_uid, fault, warning,
         encoding, frames, ranges);
  }
};

}  // namespace dicom
