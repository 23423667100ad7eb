// RLE as in PS3.5, annex G. GDCM's decoder mixes up the bytes of colours wider than 8 bits.
#include <bit>

#include <voxloom/sdk/file.hpp>

#include "decoder/decoder.hpp"
#include "storage/ratios.hpp"

namespace dicom {
namespace {

vx::Error damaged() { return vx::file_error("its RLE data is damaged or cut short"); }

/// PackBits, into `count` bytes that lie `step` apart.
void unpack(std::string_view segment, char* target, int64_t count, int64_t step) {
  for (int64_t done = 0; done < count;) {
    if (segment.size() < 2) {
      throw damaged();
    }
    const int code = static_cast<uint8_t>(segment[0]);
    const bool literal = code < 128;
    const int64_t repeats = code == 128 ? 0 : 257 - code;
    const int64_t run = std::min(literal ? code + 1 : repeats, count - done);
    const int64_t used = 1 + (literal ? run : std::min<int64_t>(run, 1));
    if (used > std::ssize(segment)) {
      throw damaged();
    }
    for (int64_t index = 0; index < run; ++index) {
      target[done++ * step] = segment[literal ? 1 + index : 1];
    }
    segment.remove_prefix(used);
  }
}

}  // namespace

std::string decode_rle(std::string_view compressed, const Encoding& encoding) {
  constexpr int64_t header_bytes = 64;
  const int64_t size = std::ssize(compressed);
  const auto word = [&](int64_t index) {
    int64_t value = 0;
    for (int byte = 3; byte >= 0; --byte) {
      value = value << 8 | static_cast<uint8_t>(compressed[4 * index + byte]);
    }
    return value;
  };
  const int64_t bytes = encoding.sample_bytes();
  const int64_t segments = encoding.samples * bytes;
  if (size < header_bytes || 4 * segments >= header_bytes || word(0) != segments ||
      encoding.frame_bytes() > storage::best_packbits_ratio * size) {
    throw damaged();
  }
  std::string samples(encoding.frame_bytes(), '\0');
  for (int64_t segment = 0; segment < segments; ++segment) {
    const int64_t start = word(1 + segment);
    const int64_t end = segment + 1 < segments ? word(2 + segment) : size;
    if (start < header_bytes || start > end || end > size) {
      throw damaged();
    }
    // Each sample's most significant byte comes first.
    const int64_t rank = segment % bytes;
    const int64_t byte = std::endian::native == std::endian::little ? bytes - 1 - rank : rank;
    unpack(compressed.substr(start, end - start), samples.data() + segment - rank + byte,
           encoding.rows * encoding.columns, segments);
  }
  return samples;
}

}  // namespace dicom
