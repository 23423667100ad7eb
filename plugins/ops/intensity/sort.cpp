#include "sort.hpp"

#include "count_finite.kernel.h"
#include "merge_runs.kernel.h"
#include "sort_runs.kernel.h"

namespace intensity {
namespace {

constexpr int64_t run = 8;

}  // namespace

int64_t sorted_bytes(const vx_region& region, vx_type type) {
  return vx::round_up(vx::element_count(region), run) * vx::type_bytes(type);
}

Sorted sort_finite(const vx::Call& call, const InputBox& box) {
  const vx_region& region = call.input_region(box.input);
  const vx_type type = call.output().type;
  const int64_t count = vx::round_up(vx::element_count(region), run);
  const double infinity = std::numeric_limits<double>::infinity();
  auto sorted = call.scratch<std::byte>(sorted_bytes(region, type));
  auto spare = call.scratch<std::byte>(sorted.size());
  call.launch(sort_runs_kernel, vx::line_grid(count / run),
              {{"Real", vx::type(type)},
               {"RUN", run},
               {"count", count},
               {"width", region.extent[VX_X]},
               {"height", region.extent[VX_Y]},
               {"box_width", box.size[VX_X]},
               {"box_height", box.size[VX_Y]},
               {"box_depth", box.size[VX_Z]},
               {"infinity", infinity},
               {"source", vx::input(box.input)},
               {"target", sorted}});
  for (int64_t length = run; length < count; length *= 2) {
    call.launch(merge_runs_kernel, vx::line_grid(count / run),
                {{"Real", vx::type(type)},
                 {"RUN", run},
                 {"count", count},
                 {"run_length", length},
                 {"infinity", infinity},
                 {"source", sorted},
                 {"target", spare}});
    std::swap(sorted, spare);
  }
  const auto finite = call.scratch<int32_t>(1);
  call.launch(count_finite_kernel, vx::line_grid(1, 1),
              {{"Real", vx::type(type)},
               {"count", count},
               {"infinity", infinity},
               {"sorted", sorted},
               {"finite", finite}});
  return {std::move(sorted), finite.download()[0]};
}

}  // namespace intensity
