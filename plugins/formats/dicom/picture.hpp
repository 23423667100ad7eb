// The stored values of one slice, as plain numbers and with colours as RGB.
#pragma once

#include <span>

#include "stack.hpp"

namespace dicom {

vx_type stored_type(const Encoding& encoding);

class Picture {
 public:
  /// It holds at least these rows, and all of them unless the file's pixels are plain.
  Picture(const Slice& slice, int64_t first_row, int64_t row_count);

  [[nodiscard]] int64_t bytes() const { return std::ssize(bytes_); }
  /// In elements, between the samples of one colour in a row.
  [[nodiscard]] int64_t step() const { return encoding_.planar ? 1 : encoding_.samples; }
  [[nodiscard]] const char* at(int64_t x, int64_t y, int64_t sample) const {
    return bytes_.data() + index_of(x, y - first_row_, sample) * encoding_.sample_bytes();
  }

 private:
  [[nodiscard]] int64_t index_of(int64_t x, int64_t row, int64_t sample) const {
    return (row * encoding_.columns + x) * step() +
           sample * (encoding_.planar ? encoding_.rows * encoding_.columns : 1);
  }
  void load(const Slice& slice, int64_t first_row, int64_t row_count);
  template <class T>
  std::span<T> values() {
    return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }
  template <class T>
  void clean_bits();
  template <class T>
  void expand_pairs();
  template <class T>
  void convert_to_rgb();

  Encoding encoding_;
  int64_t first_row_ = 0;
  std::string bytes_;
};

}  // namespace dicom
