#include "memory.hpp"

#include <cstdlib>
#include <cstring>

#include <sys/mman.h>

#include <voxloom/sdk/error.hpp>
#include <voxloom/sdk/image.hpp>
#include <voxloom/sdk/parallel.hpp>

namespace {

constexpr int64_t bytes_per_task = int64_t{4} << 20;
constexpr uint64_t smallest_mapping = uint64_t{256} << 10;
constexpr uint64_t huge_page = uint64_t{2} << 20;

}  // namespace

vx_buffer::vx_buffer(uint64_t bytes) {
  if (bytes < smallest_mapping) {
    block_ = std::aligned_alloc(64, (bytes / 64 + 1) * 64);
    data_ = static_cast<std::byte*>(block_);
  } else {
    // A mapping goes back to the system when it is freed, which the heap does not promise. Buffers
    // start at different offsets in their page, or a loop over several would use one cache set.
    static std::atomic<uint64_t> count = 0;
    const uint64_t stagger = count++ * 17 % 64 * 64;
    const uint64_t alignment = bytes >= 2 * huge_page ? huge_page : 4096;
    mapped_bytes_ = bytes + stagger + alignment;
    block_ =
        mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    block_ = block_ == MAP_FAILED ? nullptr : block_;
    if (block_ != nullptr) {
      // Huge pages cut the cost of the first touch, which otherwise exceeds that of most filters.
      madvise(block_, mapped_bytes_, alignment == huge_page ? MADV_HUGEPAGE : MADV_NORMAL);
      const uint64_t skip = -reinterpret_cast<uintptr_t>(block_) % alignment;
      data_ = static_cast<std::byte*>(block_) + skip + stagger;
    }
  }
  if (block_ == nullptr) {
    throw vx::Error(VX_ERROR_OUT_OF_MEMORY, vx::text("cannot allocate ", bytes, " bytes"));
  }
}

vx_buffer::~vx_buffer() {
  if (mapped_bytes_ > 0) {
    munmap(block_, mapped_bytes_);
  } else {
    std::free(block_);
  }
}

namespace cpu {

void copy(const vx_host* host, const vx_copy& request) {
  const auto row_bytes = static_cast<int64_t>(request.extent[0]);
  const int64_t parts = vx::divide_up(row_bytes, bytes_per_task);
  const auto pieces = static_cast<int64_t>(request.extent[1] * request.extent[2]) * parts;
  const int64_t grain = vx::divide_up(bytes_per_task, std::max<int64_t>(row_bytes, 1));
  vx::parallel_ranges(host, pieces, grain, [&](int64_t first, int64_t last, int) {
    for (int64_t piece = first; piece < last; ++piece) {
      const int64_t x = piece % parts * bytes_per_task;
      const uint64_t y = piece / parts % request.extent[1];
      const uint64_t z = piece / parts / request.extent[1];
      const auto place = [&](const uint64_t* strides) {
        return x + y * strides[0] + z * strides[1];
      };
      std::memcpy(request.target->data() + request.target_offset + place(request.target_strides),
                  request.source->data() + request.source_offset + place(request.source_strides),
                  std::min(bytes_per_task, row_bytes - x));
    }
  });
}

void fill(const vx_host* host, std::byte* data, int64_t bytes, uint32_t word) {
  auto* words = reinterpret_cast<uint32_t*>(data);
  vx::parallel_ranges(host, bytes / 4, bytes_per_task / 4, [&](int64_t first, int64_t last, int) {
    std::fill(words + first, words + last, word);
  });
}

}  // namespace cpu
