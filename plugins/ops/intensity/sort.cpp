#include "sort.hpp"

#include <voxloom/sdk/passes.hpp>

#include "count_finite.kernel.h"
#include "merge_runs.kernel.h"
#include "sort_pieces.kernel.h"
#include "split_runs.kernel.h"

namespace intensity {
namespace {

/// A thread's values. An odd count spreads the threads over the banks of shared memory.
constexpr int64_t run = 15;
constexpr int64_t threads = 128;
constexpr int64_t piece = run * threads;

}  // namespace

int64_t sorted_bytes(const vx_region& region, vx_type type) {
  // A piece's split counts too.
  return vx::divide_up(vx::element_count(region), piece) * (piece * vx::type_bytes(type) + 4);
}

Sorted sort_finite(const vx::Call& call, const InputBox& box) {
  const vx_region& region = call.input_region(box.input);
  const vx_type type = call.output().type;
  const int64_t pieces = vx::divide_up(vx::element_count(region), piece);
  const int64_t count = pieces * piece;
  const double infinity = std::numeric_limits<double>::infinity();
  auto sorted = call.scratch<std::byte>(count * vx::type_bytes(type));
  auto spare = call.scratch<std::byte>(sorted.size());
  const auto splits = call.scratch<int32_t>(pieces);
  call.launch(sort_pieces_kernel, vx::group_grid(pieces, threads),
              {{"Real", vx::type(type)},
               {"RUN", run},
               {"PIECE", piece},
               {"width", region.extent[VX_X]},
               {"height", region.extent[VX_Y]},
               {"box_width", box.size[VX_X]},
               {"box_height", box.size[VX_Y]},
               {"box_depth", box.size[VX_Z]},
               {"infinity", infinity},
               {"source", vx::input(box.input)},
               {"target", sorted}});
  for (int64_t run_pieces = 1; run_pieces < pieces; run_pieces *= 2) {
    const vx::Bindings round = {{"Real", vx::type(type)},   {"PIECE", piece},   {"pieces", pieces},
                                {"run_pieces", run_pieces}, {"source", sorted}, {"splits", splits}};
    call.launch(split_runs_kernel, vx::line_grid(pieces, 32), round);
    call.launch(merge_runs_kernel, vx::group_grid(pieces, threads),
                round + vx::Bindings{{"RUN", run}, {"infinity", infinity}, {"target", spare}});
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
