// Pixels of a region, and copies of them between memories.
#pragma once

#include <voxloom/sdk/image.hpp>

#include "device/lane.hpp"

namespace voxloom::host {

/// The pixels of `region` lie densely in the buffer, from `offset` on.
struct View {
  BufferPointer buffer;
  int64_t offset = 0;
  vx_type type = VX_NO_TYPE;
  vx_region region{};

  [[nodiscard]] int64_t bytes() const { return vx::element_count(region) * vx::type_bytes(type); }
  [[nodiscard]] bool on_host() const { return buffer->data != nullptr; }
  [[nodiscard]] std::byte* data() const { return buffer->data + offset; }
  [[nodiscard]] bool usable_by(const Device& device) const {
    return device.native() ? on_host() : buffer->device.get() == &device;
  }
  /// A view of a part, if its pixels lie together.
  [[nodiscard]] std::optional<View> window(const vx_region& part) const;
};

View allocate_view(Lane& lane, vx_type type, const vx_region& region);

/// Copies a part that lies within both views. A view on `lane`'s device is reached through that
/// lane, and one on another device through that device's first lane.
void copy_part(const View& from, const View& to, const vx_region& part, Lane& lane);

/// The part, where the lane's device can use it. It is copied only if it has to be.
View extract(const View& from, const vx_region& part, Lane& lane);

}  // namespace voxloom::host
