// A ring of pinned memory, through which a lane's transfers pass. While the device copies one
// segment, the host fills or empties the next.
#pragma once

#include <array>

#include "device/lane.hpp"

namespace voxloom::host {

/// A copy of `bytes` that lie together on both sides.
vx_copy linear_copy(vx_buffer* source, int64_t source_offset, vx_buffer* target,
                    int64_t target_offset, int64_t bytes);

class Staging {
 public:
  Staging(Lane& lane, vx_device* device);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  void upload(vx_buffer* target, int64_t offset, int64_t bytes, const HostSide& pack);
  void download(vx_buffer* source, int64_t offset, int64_t bytes, const HostSide& unpack);

 private:
  /// The offset of `bytes`, at most a segment, that no queued copy uses.
  int64_t reserve(int64_t bytes);

  Lane& lane_;
  vx_device* device_;
  vx_buffer* buffer_ = nullptr;
  std::byte* data_ = nullptr;
  /// For each segment, the end of the copies that last used it.
  std::array<Event, 3> last_use_;
  size_t segment_ = 0;
  int64_t used_ = 0;
};

}  // namespace voxloom::host
