// Counting a tile's voxels into bins, whatever decides a voxel's bin.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace intensity {

using Counts = std::vector<uint64_t>;

inline constexpr int64_t tally_piece = 4096;

/// `classify(values, count, emit)` calls `emit(index, bin)` for each of at most `tally_piece`
/// values, whose bits fill a T. The bin `bins` is for those that do not count.
template <class T, class Classify>
Counts tally_on_host(const vx::Call& call, int64_t bins, const Classify& classify) {
  // Neighbours often share a bin, and would wait for each other's sum if they shared its counter.
  constexpr int64_t copies = 4;
  const vx::Reader<T> reader = call.reader<T>(0, call.input().type);
  std::vector<Counts> counts(vx::thread_count(call.host()));
  vx::parallel_ranges(
      call.host(), vx::element_count(call.region()), 32 * tally_piece,
      [&](int64_t first, int64_t last, int worker) {
        counts[worker].resize(copies * (bins + 1));
        uint64_t* const own = counts[worker].data();
        std::array<T, tally_piece> spare;
        for (; first < last; first += tally_piece) {
          const int64_t length = std::min(tally_piece, last - first);
          classify(reader.read(first, length, spare.data()), length,
                   [=](int64_t index, int64_t bin) { ++own[bin * copies + index % copies]; });
        }
      });
  Counts total(bins);
  for (const Counts& own : counts) {
    for (int64_t slot = 0; slot < std::ssize(own) - copies; ++slot) {
      total[slot / copies] += own[slot];
    }
  }
  return total;
}

/// For a kernel that ends with tally.kernel, whose declarations it adds to `bindings`.
Counts tally_with_kernel(const vx::Call& call, const vx_kernel& kernel, int64_t bins,
                         const vx::Bindings& bindings);

/// Merges states that are Counts.
void add_counts(const vx::Step& step, vx::States states, bool complete,
                const vx::StateWriter& merged);

}  // namespace intensity
