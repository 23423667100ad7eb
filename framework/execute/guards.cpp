#include "execute/guards.hpp"

#include <atomic>

namespace voxloom::host {
namespace {

constexpr int64_t guard_bytes = 4096;

}  // namespace

BufferPointer Guards::add(int64_t start, int64_t bytes) {
  static std::atomic<uint32_t> count = 0;
  const uint32_t pattern = 0x41 + count++ % 61;
  const int64_t total = vx::round_up(start + bytes + guard_bytes, 4);
  BufferPointer buffer = lane_.allocate(total);
  lane_.fill(*buffer, total, pattern * 0x01010101U);
  all_.push_back({buffer, start, start + bytes, static_cast<std::byte>(pattern)});
  return buffer;
}

View Guards::output(vx_type type, const vx_region& region) {
  return {add(guard_bytes, vx::element_count(region) * vx::type_bytes(type)), guard_bytes, type,
          region};
}

BufferPointer Guards::scratch(int64_t bytes) {
  const int64_t usable = vx::round_up(bytes, 4);
  const BufferPointer padded = add(0, usable);
  return std::make_shared<Buffer>(
      Buffer{padded->device, padded->handle, padded->data, usable, padded});
}

void Guards::check(const std::string& operation) const {
  const vx_region row = {{}, {guard_bytes, 1, 1, 1, 1}};
  const View seen{host_buffer(guard_bytes), 0, VX_UINT8, row};
  for (const Guarded& each : all_) {
    for (const int64_t offset : {each.start - guard_bytes, each.end}) {
      if (offset < 0) {
        continue;
      }
      copy_part({each.buffer, offset, VX_UINT8, row}, seen, row, lane_);
      if (std::count(seen.data(), seen.data() + guard_bytes, each.pattern) < guard_bytes) {
        fail(Kind::plugin, "{} wrote {} of its {}", operation,
             offset == each.end ? "past the end" : "before the start",
             each.start == 0 ? "scratch memory" : "output");
      }
    }
  }
}

}  // namespace voxloom::host
