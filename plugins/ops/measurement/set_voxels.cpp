#include "set_voxels.hpp"

#include <numeric>

#include "set_voxels.kernel.h"

namespace measurement {

SetVoxels find_set_voxels(const vx::Call& call, uint32_t mask, uint32_t source) {
  constexpr int64_t piece = 128;
  const int64_t count = vx::element_count(call.region());
  const int64_t pieces = vx::divide_up(count, piece);
  const vx_type type = call.input(source).type;
  const auto places = call.scratch<uint32_t>(pieces + 1);
  const auto launch = [&](int writes, const vx::Bound& indices, const vx::Bound& values) {
    call.launch(set_voxels_kernel, vx::line_grid(pieces),
                {{"Value", vx::type(type)},
                 {"writes", writes},
                 {"count", count},
                 {"piece", piece},
                 {"mask", vx::input(mask)},
                 {"source", vx::input(source)},
                 {"places", places},
                 {"indices", indices},
                 {"values", values}});
  };
  launch(0, call.scratch<uint32_t>(1), call.scratch<uint64_t>(1));
  std::vector<uint32_t> starts = places.download(0, pieces);
  starts.push_back(0);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  const int64_t found = starts.back();
  if (found == 0) {
    return {};
  }
  places.upload(starts);
  const auto indices = call.scratch<uint32_t>(found);
  return vx::with_type(type, [&]<class T>(T) {
    const auto values = call.scratch<T>(found);
    launch(1, indices, values);
    const std::vector<T> own = values.download();
    return SetVoxels{indices.download(), {own.begin(), own.end()}};
  });
}

vx::Operation over_set_voxels(vx::Operation operation) {
  operation.outputs = one_table();
  operation.flags |= vx::on_every_device | VX_OPERATION_INTERNAL;
  operation.tiling = VX_TILING_MERGE;
  operation.scratch_bytes = [](const vx::Step&, const vx_device_info&, const vx_region& region) {
    return 13 * vx::element_count(region);
  };
  operation.merge = [](const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
    for (const vx_bytes& state : states) {
      merged.put_state(state);
    }
  };
  return operation;
}

}  // namespace measurement
