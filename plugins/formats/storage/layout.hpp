// Pixels whose axes lie in another order than an image's.
#pragma once

#include <cstring>
#include <memory>

#include <voxloom/sdk/image.hpp>
#include <voxloom/sdk/parallel.hpp>

namespace storage {

/// Every axis once, fastest first.
using AxisOrder = std::array<int, VX_AXIS_COUNT>;

inline constexpr AxisOrder image_order = {VX_X, VX_Y, VX_Z, VX_C, VX_T};
inline constexpr AxisOrder interleaved_order = {VX_C, VX_X, VX_Y, VX_Z, VX_T};

/// Copies `count` elements of `bytes` each. The steps are in elements.
inline void copy_strided(const char* from, int64_t from_step, char* to, int64_t to_step,
                         int64_t count, int64_t bytes) {
  const auto copy = [&]<class T>(T) {
    for (int64_t index = 0; index < count; ++index) {
      std::memcpy(to + index * to_step * sizeof(T), from + index * from_step * sizeof(T),
                  sizeof(T));
    }
  };
  if (from_step == 1 && to_step == 1) {
    std::memcpy(to, from, count * bytes);
    return;
  }
  switch (bytes) {
    case 1: return copy(uint8_t{});
    case 2: return copy(uint16_t{});
    case 4: return copy(uint32_t{});
    default: return copy(uint64_t{});
  }
}

/// How a file lays out a whole image.
class Layout {
 public:
  Layout(const vx_host* host, const vx_image_info& info, const AxisOrder& order)
      : host_(host), info_(info), strides_(strides_of(info, order)) {}

  /// Fills `pixels` through `read(char* stored)`.
  template <class Read>
  void load(void* pixels, const Read& read) const {
    if (is_plain()) {
      read(static_cast<char*>(pixels));
      return;
    }
    const auto stored = std::make_unique_for_overwrite<char[]>(vx::byte_count(info_));
    read(stored.get());
    copy(stored.get(), strides_, static_cast<char*>(pixels), strides_of(info_, image_order));
  }

  /// Hands `pixels` to `write(std::string_view stored)`.
  template <class Write>
  void store(const void* pixels, const Write& write) const {
    const auto bytes = static_cast<size_t>(vx::byte_count(info_));
    if (is_plain()) {
      write(std::string_view(static_cast<const char*>(pixels), bytes));
      return;
    }
    const auto stored = std::make_unique_for_overwrite<char[]>(bytes);
    copy(static_cast<const char*>(pixels), strides_of(info_, image_order), stored.get(), strides_);
    write(std::string_view(stored.get(), bytes));
  }

 private:
  using Strides = std::array<int64_t, VX_AXIS_COUNT>;

  /// In elements; 0 along an axis of length 1, whose place in the order does not matter.
  static Strides strides_of(const vx_image_info& info, const AxisOrder& order) {
    Strides strides{};
    int64_t stride = 1;
    for (const int axis : order) {
      strides[axis] = info.shape[axis] > 1 ? stride : 0;
      stride *= info.shape[axis];
    }
    return strides;
  }

  [[nodiscard]] bool is_plain() const { return strides_ == strides_of(info_, image_order); }

  [[nodiscard]] int64_t row_start(int64_t row, const Strides& strides) const {
    int64_t start = 0;
    for (int axis = VX_Y; axis <= VX_T; row /= info_.shape[axis++]) {
      start += row % info_.shape[axis] * strides[axis];
    }
    return start * vx::type_bytes(info_.type);
  }

  void copy(const char* from, const Strides& from_strides, char* to,
            const Strides& to_strides) const {
    constexpr int64_t elements_per_task = 1 << 20;
    const int64_t width = info_.shape[VX_X];
    vx::parallel_ranges(host_, vx::element_count(vx::whole(info_)) / width,
                        vx::divide_up(elements_per_task, width),
                        [&](int64_t first, int64_t last, int) {
                          for (int64_t row = first; row < last; ++row) {
                            copy_strided(from + row_start(row, from_strides), from_strides[VX_X],
                                         to + row_start(row, to_strides), to_strides[VX_X], width,
                                         vx::type_bytes(info_.type));
                          }
                        });
  }

  const vx_host* host_;
  vx_image_info info_;
  Strides strides_;
};

}  // namespace storage
