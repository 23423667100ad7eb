#include "picture.hpp"

#include <bit>

#include "decoders.hpp"
#include "storage/byte_order.hpp"
#include "storage/file.hpp"

namespace dicom {

vx_type stored_type(const Encoding& encoding) {
  const char* kind = encoding.is_signed && encoding.bits_allocated > 1 ? "int" : "uint";
  return vx::type_named((encoding.is_float ? "float" : kind) +
                        std::to_string(8 * encoding.sample_bytes()));
}

void Picture::load(const Slice& slice, int64_t first_row, int64_t row_count) {
  const auto ranges = std::span(slice.file->header.ranges)
                          .subspan(slice.frame->first_range, slice.frame->range_count);
  if (encoding_.storage != Storage::plain) {
    bytes_ = ask_decoder({false,
                          slice.file->path,
                          encoding_,
                          slice.frame->index,
                          {ranges.begin(), ranges.end()}})
                 .pixels;
    if (bytes() != encoding_.frame_bytes()) {
      throw vx::file_error("it is cut short");
    }
    return;
  }
  first_row_ = encoding_.planar ? 0 : first_row;
  bytes_.resize((encoding_.planar ? encoding_.rows : row_count) * encoding_.row_bytes());
  storage::File(slice.file->path, O_RDONLY)
      .read(ranges[0].offset + first_row_ * encoding_.row_bytes(), bytes_.data(), bytes());
  if (encoding_.big_endian != (std::endian::native == std::endian::big)) {
    const int64_t size = encoding_.sample_bytes();
    storage::swap_bytes(bytes_.data(), bytes() / size, size);
  }
}

/// The bits around those that are stored may hold an overlay, or anything else.
template <class T>
void Picture::clean_bits() {
  constexpr int bits = 8 * sizeof(T);
  const int above = bits - 1 - encoding_.high_bit;
  const int unused = bits - encoding_.bits_stored;
  if (unused > 0 && encoding_.bits_allocated > 1) {
    for (T& value : values<T>()) {
      value = static_cast<T>(static_cast<T>(value << above) >> unused);
    }
  }
}

template <class T>
void Picture::expand_pairs() {
  const size_t pairs = values<T>().size() / 4;
  bytes_.resize(pairs * 6 * sizeof(T));
  T* const samples = values<T>().data();
  for (size_t pair = pairs; pair-- > 0;) {
    const T* from = samples + 4 * pair;
    std::ranges::copy(std::array{from[0], from[2], from[3], from[1], from[2], from[3]},
                      samples + 6 * pair);
  }
}

/// PS3.3, C.7.6.3.1.2, which follows ITU-R BT.601.
template <class T>
void Picture::convert_to_rgb() {
  const double range = std::ldexp(1, encoding_.bits_stored);
  const bool partial = encoding_.color == Color::ybr_partial;
  const double black = partial ? range / 16 : 0;
  const double luma_gain = partial ? 255.0 / 219 : 1;
  const double chroma_gain = partial ? 255.0 / 224 : 1;
  const std::span<T> samples = values<T>();
  const int64_t next = index_of(0, 0, 1);
  const auto rounded = [&](double value) { return vx::cast<T>(std::clamp(value, 0.0, range - 1)); };
  for (int64_t pixel = 0; pixel < std::ssize(samples) / 3; ++pixel) {
    T* const first = &samples[pixel * step()];
    const double luma = (first[0] - black) * luma_gain;
    const double blue = (first[next] - range / 2) * chroma_gain;
    const double red = (first[2 * next] - range / 2) * chroma_gain;
    first[0] = rounded(luma + 1.402 * red);
    first[next] = rounded(luma - 0.344136 * blue - 0.714136 * red);
    first[2 * next] = rounded(luma + 1.772 * blue);
  }
}

Picture::Picture(const Slice& slice, int64_t first_row, int64_t row_count)
    : encoding_(slice.encoding()) {
  try {
    load(slice, first_row, row_count);
  } catch (const vx::Error& error) {
    const std::string name = slice.name();
    throw vx::file_error(vx::text(name, name.empty() ? "" : ": ", error.what()));
  }
  vx::with_type(stored_type(encoding_), [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && sizeof(T) < 8) {
      clean_bits<T>();
      if (encoding_.subsampled) {
        expand_pairs<T>();
      }
      if (encoding_.color == Color::ybr_full || encoding_.color == Color::ybr_partial) {
        convert_to_rgb<T>();
      }
    }
  });
}

}  // namespace dicom
