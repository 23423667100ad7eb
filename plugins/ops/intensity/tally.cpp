#include "tally.hpp"

#include <bit>

#include <voxloom/sdk/passes.hpp>

#include "intensity.hpp"

namespace intensity {

Counts tally_with_kernel(const vx::Call& call, const vx_kernel& kernel, int64_t bins,
                         const vx::Bindings& bindings) {
  constexpr uint64_t shared_bins = 4096;
  const int64_t group_size = std::min(256U, call.device().largest_group);
  const int64_t count = vx::element_count(call.region());
  const int64_t groups = striding_groups(count, group_size);
  const auto counts = call.scratch<uint32_t>(bins);
  counts.fill(0);
  call.launch(kernel, vx::line_grid(groups * group_size, group_size),
              bindings + vx::Bindings{{"Pixel", vx::type(call.input().type)},
                                      {"SHARED_BINS", shared_bins},
                                      {"count", count},
                                      {"groups", groups},
                                      {"copies", std::clamp<uint64_t>(
                                                     std::bit_floor(shared_bins / bins), 1, 16)},
                                      {"source", vx::input()},
                                      {"counts", counts}});
  const std::vector<uint32_t> narrow = counts.download();
  return {narrow.begin(), narrow.end()};
}

void add_counts(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  Counts total;
  for (const vx_bytes& state : states) {
    const auto counts = vx::StateReader(state).get_array<uint64_t>();
    total.resize(counts.size());
    std::ranges::transform(total, counts, total.begin(), std::plus());
  }
  merged.put_array(total);
}

}  // namespace intensity
