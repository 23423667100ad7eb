// Where each frame lies in a file (PS3.5, A.4), so that it can be read without the others.
#include "decoder/decoder.hpp"
#include "storage/file.hpp"
#include "storage/promises.hpp"

namespace dicom {
namespace {

constexpr uint32_t item_tag = 0xe000fffe;
constexpr uint32_t delimiter_tag = 0xe0ddfffe;
constexpr uint32_t undefined_length = 0xffffffff;

uint32_t word_at(const storage::File& file, int64_t offset, bool big_endian = false) {
  std::array<char, 4> bytes{};
  file.read(offset, bytes.data(), 4);
  uint32_t word = 0;
  for (int index = 0; index < 4; ++index) {
    word = word << 8 | static_cast<uint8_t>(bytes[big_endian ? index : 3 - index]);
  }
  return word;
}

/// The first is the table of offsets.
std::vector<Range> items_at(const storage::File& file, int64_t offset) {
  const int64_t end = file.size();
  std::vector<Range> items;
  // Some writers leave out the delimiter.
  while (offset < end && word_at(file, offset) != delimiter_tag) {
    if (word_at(file, offset) != item_tag) {
      throw vx::file_error("its compressed pixels are damaged");
    }
    items.push_back({offset + 8, word_at(file, offset + 4)});
    offset += 8 + items.back().size;
  }
  if (offset > end || items.size() < 2) {
    throw vx::file_error("it is cut short within its compressed pixels");
  }
  return items;
}

/// A JPEG or JPEG-LS start of image, a JPEG 2000 start of codestream, or a JP2 signature.
bool starts_frame(const storage::File& file, const Range& fragment) {
  const uint32_t first = fragment.size >= 8 ? word_at(file, fragment.offset, true) : 0;
  return first >> 8 == 0xffd8ff || first == 0xff4fff51 ||
         (first == 12 && word_at(file, fragment.offset + 4, true) == 0x6a502020);
}

void locate_fragments(const storage::File& file, int64_t offset, int64_t count, Header& header) {
  const std::vector<Range> items = items_at(file, offset);
  header.ranges.assign(items.begin() + 1, items.end());
  const int64_t fragments = std::ssize(header.ranges);
  for (int64_t index = 0; index < fragments; ++index) {
    if (index == 0 || fragments == count ||
        (count > 1 && starts_frame(file, header.ranges[index]))) {
      header.frames.push_back({.first_range = index});
    }
    ++header.frames.back().range_count;
  }
  if (std::ssize(header.frames) != count) {
    throw vx::file_error(vx::text("it holds ", header.frames.size(),
                                  " compressed frames, and its header promises ", count));
  }
}

}  // namespace

void locate_frames(const std::string& path, int64_t offset, int64_t count, Header& header) {
  const storage::File file(path, O_RDONLY);
  Encoding& encoding = header.encoding;
  const uint32_t stated = word_at(file, offset - 4, encoding.big_endian);
  if ((stated == undefined_length) != (encoding.storage == Storage::fragments)) {
    throw vx::file_error("its pixels are not stored as its transfer syntax says");
  }
  if (encoding.storage == Storage::fragments) {
    locate_fragments(file, offset, count, header);
    check_first_frame(path, header);
    return;
  }
  const int64_t held = std::min<int64_t>(stated, file.size() - offset);
  // Converters that decompress a JPEG often keep its "422".
  encoding.subsampled = encoding.subsampled && held / count < encoding.frame_bytes() * 3 / 2;
  const int64_t bytes = encoding.frame_bytes();
  if (held / count < bytes) {
    throw storage::cut_short(held, static_cast<long double>(bytes) * count);
  }
  if (held > bytes * count + 1 && header.warning.empty()) {
    header.warning = vx::text("it holds ", held, " bytes of pixels, and its header accounts for ",
                              bytes * count);
  }
  for (int64_t index = 0; index < count; ++index) {
    header.frames.push_back({.first_range = index, .range_count = 1});
    header.ranges.push_back({offset + index * bytes, bytes});
  }
}

}  // namespace dicom
