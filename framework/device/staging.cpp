#include "device/staging.hpp"

#include <voxloom/sdk/image.hpp>

namespace voxloom::host {
namespace {

constexpr int64_t segment_bytes = int64_t{8} << 20;

}  // namespace

vx_copy linear_copy(vx_buffer* source, int64_t source_offset, vx_buffer* target,
                    int64_t target_offset, int64_t bytes) {
  auto copy = vx::sized<vx_copy>();
  copy.source = source;
  copy.target = target;
  copy.source_offset = source_offset;
  copy.target_offset = target_offset;
  std::ranges::fill(copy.source_strides, bytes);
  std::ranges::fill(copy.target_strides, bytes);
  std::ranges::fill(copy.extent, 1);
  copy.extent[0] = bytes;
  return copy;
}

Staging::Staging(Lane& lane, vx_device* device) : lane_(lane), device_(device) {
  void* data = nullptr;
  lane.device().call(lane.device().abi().allocate, device, VX_MEMORY_PINNED,
                     segment_bytes * last_use_.size(), &buffer_, &data);
  data_ = static_cast<std::byte*>(data);
}

Staging::~Staging() { lane_.device().abi().release(device_, buffer_); }

int64_t Staging::reserve(int64_t bytes) {
  if (used_ + bytes > segment_bytes) {
    last_use_[segment_] = lane_.record();
    segment_ = (segment_ + 1) % last_use_.size();
    used_ = 0;
    if (const Event event = std::exchange(last_use_[segment_], nullptr)) {
      lane_.wait(event);
    }
  }
  const int64_t offset = static_cast<int64_t>(segment_) * segment_bytes + used_;
  used_ += vx::round_up(bytes, 256);
  return offset;
}

void Staging::upload(vx_buffer* target, int64_t offset, int64_t bytes, const HostSide& pack) {
  for (int64_t first = 0; first < bytes; first += segment_bytes) {
    const int64_t count = std::min(segment_bytes, bytes - first);
    const int64_t place = reserve(count);
    pack(first, count, data_ + place);
    lane_.copy(linear_copy(buffer_, place, target, offset + first, count));
  }
}

void Staging::download(vx_buffer* source, int64_t offset, int64_t bytes, const HostSide& unpack) {
  std::function<void()> take_previous = [] {};
  for (int64_t first = 0; first < bytes; first += segment_bytes) {
    const int64_t count = std::min(segment_bytes, bytes - first);
    const int64_t place = reserve(count);
    lane_.copy(linear_copy(source, offset + first, buffer_, place, count));
    const Event arrived = lane_.record();
    take_previous();
    take_previous = [=, this, &unpack] {
      lane_.wait(arrived);
      unpack(first, count, data_ + place);
    };
  }
  take_previous();
}

}  // namespace voxloom::host
