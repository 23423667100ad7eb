// Pixels whose axes lie in another order than an image's.
#pragma once

#include <memory>

#include <voxloom/sdk/parallel.hpp>

#include "storage/boxes.hpp"

namespace storage {

/// How a file lays out a whole image.
class Layout {
 public:
  Layout(const vx_host* host, const vx_image_info& info, const AxisOrder& order)
      : host_(host), info_(info), strides_(strides_of(vx::whole(info), order)) {}

  /// Fills `pixels` through `read(char* stored)`.
  template <class Read>
  void load(void* pixels, const Read& read) const {
    if (is_plain()) {
      read(static_cast<char*>(pixels));
      return;
    }
    const auto stored = std::make_unique_for_overwrite<char[]>(vx::byte_count(info_));
    read(stored.get());
    copy(stored.get(), strides_, static_cast<char*>(pixels), strides_of(vx::whole(info_)));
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
    copy(static_cast<const char*>(pixels), strides_of(vx::whole(info_)), stored.get(), strides_);
    write(std::string_view(stored.get(), bytes));
  }

 private:
  [[nodiscard]] bool is_plain() const {
    return agree_on(vx::whole(info_), strides_, strides_of(vx::whole(info_)));
  }

  void copy(const char* from, const Strides& from_strides, char* to,
            const Strides& to_strides) const {
    constexpr int64_t elements_per_task = 1 << 20;
    const vx_region all = vx::whole(info_);
    const int64_t bytes = vx::type_bytes(info_.type);
    const int64_t height = info_.shape[VX_Y];
    vx::parallel_ranges(host_, height,
                        vx::divide_up(elements_per_task, vx::element_count(all) / height),
                        [&](int64_t first, int64_t last, int) {
                          vx_region rows = all;
                          rows.extent[VX_Y] = last - first;
                          copy_box(rows, from + first * from_strides[VX_Y] * bytes, from_strides,
                                   to + first * to_strides[VX_Y] * bytes, to_strides, bytes);
                        });
  }

  const vx_host* host_;
  vx_image_info info_;
  Strides strides_;
};

}  // namespace storage
