#include "runs.hpp"

#include <numeric>

#include "runs.kernel.h"

namespace measurement {

void for_each_run(const vx::Call& call, const RunSource& source,
                  const std::function<void(const Run&)>& body) {
  constexpr int64_t piece = 128;
  const vx_region& tile = call.region();
  const int64_t width = tile.extent[VX_X];
  const int64_t pieces = vx::element_count(tile) / width * vx::divide_up(width, piece);
  const auto places = call.scratch<uint32_t>(pieces);
  const auto launch = [&](int writes, const vx::Bound& runs, const vx::Bound& sums) {
    call.launch(runs_kernel, vx::line_grid(pieces),
                {{"writes", writes},
                 {"pieces", pieces},
                 {"piece", piece},
                 {"width", width},
                 {"firsts", vx::input(0)},
                 {"seconds", vx::input(source.second)},
                 {"values", vx::input(source.values)},
                 {"places", places},
                 {"runs", runs},
                 {"sums", sums}});
  };
  launch(0, call.scratch<uint64_t>(2), call.scratch<uint64_t>(1));
  std::vector<uint32_t> starts = places.download();
  const int64_t count = std::reduce(starts.begin(), starts.end(), int64_t{0});
  if (count == 0) {
    return;
  }
  if (count >= int64_t{1} << 30) {
    throw vx::Error(VX_ERROR_OUT_OF_MEMORY,
                    "a tile has too many runs; lower --memory for smaller tiles");
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  places.upload(starts);
  const auto runs = call.scratch<std::array<uint32_t, 4>>(count);
  const auto sums = call.scratch<float>(count);
  launch(1, runs, sums);
  const std::vector<float> values = sums.download();
  const float* value = values.data();
  for (const auto& [index, length, first, second] : runs.download()) {
    const int64_t row = index / width;
    body({{tile.start[VX_X] + index % width, tile.start[VX_Y] + row % tile.extent[VX_Y],
           tile.start[VX_Z] + row / tile.extent[VX_Y]},
          length,
          first,
          second,
          *value++});
  }
}

vx::Operation over_runs(vx::Operation operation) {
  operation.outputs = one_table();
  operation.flags |= vx::on_every_device;
  operation.tiling = VX_TILING_MERGE;
  // At worst every voxel is a run, and on the CPU its inputs are converted first.
  operation.scratch_bytes = [](const vx::Step&, const vx_device_info&, const vx_region& region) {
    return 32 * vx::element_count(region);
  };
  return operation;
}

}  // namespace measurement
