#include <bit>

#include "intensity.hpp"
#include "range.kernel.h"
#include "scans.hpp"

namespace intensity {
namespace {

/// It starts inside out.
template <class T>
struct Range {
  std::array<T, 2> ends = {std::numeric_limits<T>::max(), std::numeric_limits<T>::lowest()};

  void add(const Range& other) {
    ends = {std::min(ends[0], other.ends[0]), std::max(ends[1], other.ends[1])};
  }
};

template <class T>
std::vector<Range<T>> ranges_on_host(const vx::Call& call) {
  constexpr int64_t piece = 8192;
  const vx::Reader<T> reader = call.reader<T>();
  std::vector<Range<T>> ranges(vx::thread_count(call.host()));
  vx::parallel_ranges(call.host(), vx::element_count(call.region()), 16 * piece,
                      [&](int64_t first, int64_t last, int worker) {
                        std::array<T, piece> spare;
                        Range<T> range;
                        for (; first < last; first += piece) {
                          const int64_t count = std::min(piece, last - first);
                          widen_range(vx::type_of<T>, reader.read(first, count, spare.data()),
                                      count, range.ends.data());
                        }
                        ranges[worker].add(range);
                      });
  return ranges;
}

template <class T>
std::vector<Range<T>> ranges_with_kernel(const vx::Call& call) {
  const int64_t group_size = std::bit_floor(std::min(256U, call.device().largest_group));
  const int64_t count = vx::element_count(call.region());
  const int64_t groups = striding_groups(count, group_size);
  const auto ranges = call.scratch<Range<T>>(groups);
  call.launch(range_kernel, vx::line_grid(groups * group_size, group_size),
              {{"Pixel", vx::type(vx::type_of<T>)},
               {"GROUP_SIZE", group_size},
               {"count", count},
               {"groups", groups},
               {"lowest", std::numeric_limits<T>::lowest()},
               {"highest", std::numeric_limits<T>::max()},
               {"source", vx::input()},
               {"ranges", ranges}});
  return ranges.download();
}

void partial(const vx::Call& call, const vx::StateWriter& state) {
  vx::with_type(call.input().type, [&]<class T>(T) {
    Range<T> all;
    for (const Range<T>& range :
         call.native() ? ranges_on_host<T>(call) : ranges_with_kernel<T>(call)) {
      all.add(range);
    }
    state.put(all);
  });
}

void merge(const vx::Step& step, vx::States states, bool, const vx::StateWriter& merged) {
  vx::with_type(step.input().type, [&]<class T>(T) {
    Range<T> all;
    for (const vx_bytes& state : states) {
      all.add(vx::StateReader(state).get<Range<T>>());
    }
    merged.put(all);
  });
}

void finish(const vx::Call& call) {
  vx::with_type(call.input().type, [&]<class T>(T) {
    const auto [low, high] = vx::StateReader(call.state()).get<Range<T>>().ends;
    call.set_scalar(0, vx::scalar(low <= high ? low : T{}));
    call.set_scalar(1, vx::scalar(low <= high ? high : T{}));
  });
}

}  // namespace

vx::Operation image_range() {
  return {.name = "image_range",
          .summary = "The least and the greatest finite value, or zeros if there is none.",
          .outputs = {{"min", "", VX_VALUE_SCALAR}, {"max", "", VX_VALUE_SCALAR}},
          .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
          .tiling = VX_TILING_MERGE,
          .partial = partial,
          .merge = merge,
          .run = finish};
}

}  // namespace intensity
