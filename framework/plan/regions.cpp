#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

/// An image without c or t is the same at every index along them.
void broadcast(vx_region& region, const vx_image_info& info) {
  for (const int axis : {VX_C, VX_T}) {
    if (info.shape[axis] == 1) {
      region.start[axis] = 0;
      region.extent[axis] = 1;
    }
  }
}

vx_region clipped(vx_region region, const vx_image_info& info, uint32_t periodic) {
  broadcast(region, info);
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    const int64_t length = info.shape[axis];
    if ((periodic & vx::axis_bit(axis)) != 0) {
      region.start[axis] = region.extent[axis] >= length ? 0 : region.start[axis];
      region.extent[axis] = std::clamp<int64_t>(region.extent[axis], 1, length);
      continue;
    }
    const int64_t first = std::clamp<int64_t>(region.start[axis], 0, length - 1);
    const int64_t last = std::clamp(region.start[axis] + region.extent[axis], first + 1, length);
    region.start[axis] = first;
    region.extent[axis] = last - first;
  }
  return region;
}

}  // namespace

int64_t volume_count(const Stage& stage) {
  const vx_region& domain = stage.domain;
  return stage.has(VX_OPERATION_ALL_AXES) ? 1 : domain.extent[VX_C] * domain.extent[VX_T];
}

vx_region volume_at(const Stage& stage, int64_t index) {
  vx_region volume = stage.domain;
  if (!stage.has(VX_OPERATION_ALL_AXES)) {
    volume.start[VX_C] += index % volume.extent[VX_C];
    volume.start[VX_T] += index / volume.extent[VX_C];
    volume.extent[VX_C] = volume.extent[VX_T] = 1;
  }
  return volume;
}

int64_t tile_count(const vx_region& volume, const Extent& tile) {
  int64_t count = 1;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    count *= vx::divide_up(volume.extent[axis], tile[axis]);
  }
  return count;
}

vx_region tile_at(const vx_region& volume, const Extent& tile, int64_t index) {
  vx_region region = volume;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    const int64_t count = vx::divide_up(volume.extent[axis], tile[axis]);
    const int64_t first = index % count * tile[axis];
    region.start[axis] += first;
    region.extent[axis] = std::min(tile[axis], volume.extent[axis] - first);
    index /= count;
  }
  return region;
}

vx_region load_region(const Stage& stage, size_t index, const vx_region& region) {
  if (!stage.step) {
    return region;
  }
  const Operation& operation = stage.step->operation();
  const vx_image_info& info = stage.step->inputs()[index];
  vx_region needed = region;
  uint32_t periodic = 0;
  if (const auto function = operation.abi.input_region) {
    stage.step->call([&](const vx_sink* sink) {
      return function(stage.step->abi(), index, &needed, &periodic, sink);
    });
  } else if (stage.tiling() == VX_TILING_NONE ||
             (operation.inputs[index].flags & VX_PORT_OWN_GRID) != 0) {
    const int axes = stage.has(VX_OPERATION_ALL_AXES) ? VX_AXIS_COUNT : 3;
    std::fill_n(needed.start, axes, 0);
    std::copy_n(info.shape, axes, needed.extent);
  }
  return clipped(needed, info, periodic);
}

vx_region operand_region(const Plan& plan, const Program& program, const Operand& operand,
                         const vx_region& region) {
  const vx_image_info& info = plan.info(operand.value);
  const bool wraps = operand.border == VX_BORDER_WRAP;
  Offset reach{};
  for (const Operand& other : program.operands) {
    if (other.form == operand.form && other.value == operand.value &&
        (other.border == VX_BORDER_WRAP) == wraps) {
      for (int axis = VX_X; axis <= VX_Z; ++axis) {
        reach[axis] = std::max(reach[axis], std::abs(other.offset[axis]));
      }
    }
  }
  vx_region needed = region;
  if (reach == Offset{}) {
    broadcast(needed, info);
    return needed;
  }
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    needed.start[axis] -= reach[axis];
    needed.extent[axis] += 2 * reach[axis];
  }
  const uint32_t spatial = vx::axis_bit(VX_C) - 1;
  return clipped(needed, info, wraps ? spatial : 0);
}

bool lies_within(const vx_region& part, const vx_region& outer) {
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    const int64_t first = part.start[axis] - outer.start[axis];
    if (first < 0 || first + part.extent[axis] > outer.extent[axis]) {
      return false;
    }
  }
  return true;
}

}  // namespace voxloom::host
