#include "plan/tiling.hpp"

#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

/// Starting a copy, a read or a write costs about as much as moving this many bytes.
constexpr double toll_for_each_run = 2048;
/// Kernels index with 32-bit integers, and their grids overshoot a little.
constexpr int64_t most_elements_in_kernel = (int64_t{1} << 31) - (int64_t{1} << 24);
/// For a GPU's rounding of buffers, and the weights and flags that operations do not declare.
constexpr int64_t small_buffer_bytes = 4096;

class Estimate {
 public:
  explicit Estimate(const Plan& plan) : plan_(plan) {}

  [[nodiscard]] const Demand& demand() const { return demand_; }

  /// The most bytes that are in use at once, with the stage's results.
  int64_t stage_bytes(const Stage& stage, const vx_region& region) {
    Tile tile{stage};
    tile.held = stage.device->native() ? 0 : small_buffer_bytes;
    for (size_t index = 0; index < stage.loads.size(); ++index) {
      if (!stage.step || stage.step->operation().inputs[index].kind == VX_VALUE_IMAGE) {
        add_program(tile, stage.loads[index], load_region(stage, index, region));
      }
    }
    for (const Program& store : stage.stores) {
      add_program(tile, store, region);
    }
    for (const ValueId output : stage.outputs) {
      tile.held += plan_.is_image(output) ? buffer_bytes(stage, output, region) : 0;
    }
    if (const auto scratch = stage.step ? stage.step->operation().abi.scratch_bytes : nullptr) {
      const auto bytes =
          static_cast<int64_t>(scratch(stage.step->abi(), &stage.device->info(), &region));
      tile.held += bytes;
      demand_.largest_buffer = std::max(demand_.largest_buffer, bytes);
    }
    return std::max(tile.peak, tile.held);
  }

 private:
  struct Tile {
    const Stage& stage;
    std::vector<std::pair<ValueId, vx_region>> fetched{};
    int64_t held = 0;
    int64_t peak = 0;
  };

  void note_region(const Stage& stage, const vx_region& region) {
    if (!stage.device->native() || (stage.step && !stage.has(VX_OPERATION_READS_ROWS))) {
      demand_.largest_region = std::max(demand_.largest_region, vx::element_count(region));
    }
  }

  [[nodiscard]] double bytes_of_blocks(ValueId value, const vx_region& region) const {
    auto bytes = static_cast<double>(vx::type_bytes(plan_.info(value).type));
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      const int64_t block = plan_.blocks[value][axis];
      const int64_t skipped = (region.start[axis] % block + block) % block;
      bytes *= static_cast<double>(vx::round_up(skipped + region.extent[axis], block));
    }
    return bytes;
  }

  /// Nothing if the stage can use the region where it is kept.
  int64_t buffer_bytes(const Stage& stage, ValueId value, const vx_region& region) {
    const vx_region& all = plan_.parts[value];
    const Home& home = plan_.homes[value];
    const int64_t bytes = vx::element_count(region) * vx::type_bytes(plan_.info(value).type);
    const int64_t runs = vx::Runs(all, region).count();
    note_region(stage, region);
    demand_.traffic += static_cast<double>(bytes);
    demand_.traffic += home.place == Home::Place::transient ? 0 : toll_for_each_run * runs;
    demand_.moved += static_cast<double>(bytes);
    if (!plan_.blocks.empty() && home.place != Home::Place::transient) {
      demand_.moved_in_blocks += bytes_of_blocks(value, region);
    }
    const bool on_device = (home.place == Home::Place::memory && home.device == stage.device) ||
                           std::ranges::count(stage.arrivals, value) > 0;
    if (on_device && !plan_.guards_memory && runs == 1 && lies_within(region, all)) {
      return 0;
    }
    demand_.largest_buffer = std::max(demand_.largest_buffer, bytes);
    return bytes;
  }

  void add_program(Tile& tile, const Program& program, const vx_region& region) {
    note_region(tile.stage, region);
    for (const Operand& operand : program.operands) {
      if (operand.form == Operand::Form::image) {
        add_source(tile, operand.value, operand_region(plan_, program, operand, region));
      }
    }
    // A kernel that runs as host code gets its fused loads and stores through a buffer.
    if (tile.stage.step && tile.stage.device->native() && !program.is_plain() &&
        !tile.stage.has(VX_OPERATION_READS_ROWS)) {
      tile.held += vx::element_count(region) * 8;
    }
  }

  void add_source(Tile& tile, ValueId value, const vx_region& region) {
    for (const auto& [known, part] : tile.fetched) {
      if (known == value && vx::same_region(part, region)) {
        return;
      }
    }
    tile.fetched.emplace_back(value, region);
    const int64_t bytes = buffer_bytes(tile.stage, value, region);
    // A region that wraps around is put together from parts, each of which is fetched first.
    const vx_region all = vx::whole(plan_.info(value));
    const int64_t assembly = lies_within(region, all) ? 0 : bytes;
    tile.peak = std::max(tile.peak, tile.held + assembly + bytes);
    if (plan_.homes[value].place == Home::Place::transient) {
      vx_region inside = region;
      for (int axis = VX_X; axis <= VX_Z; ++axis) {
        inside.start[axis] =
            std::clamp<int64_t>(region.start[axis], 0, all.extent[axis] - region.extent[axis]);
      }
      tile.peak =
          std::max(tile.peak, tile.held + assembly + stage_bytes(plan_.producer(value), inside));
    }
    tile.held += bytes;
  }

  const Plan& plan_;
  Demand demand_;
};

}  // namespace

uint32_t divisible_axes(const Stage& stage) {
  if (stage.tiling() == VX_TILING_NONE) {
    return 0;
  }
  const bool lines = stage.tiling() == VX_TILING_LINES;
  return lines ? ~stage.step->operation().abi.line_axes(stage.step->abi()) : ~0U;
}

int64_t shortened(int64_t length, int64_t total) {
  const int64_t wanted = std::min(length - 1, length * 7 / 8);
  return vx::divide_up(total, vx::divide_up(total, std::max<int64_t>(wanted, 1)));
}

Demand demand_of(const Plan& plan, const Stage& stage, const Extent& tile) {
  // A tile in the middle has the whole of its halo. One at a corner is the first to wrap around.
  Demand demand;
  for (const int64_t sides : {2, 0}) {
    vx_region region = volume_at(stage, 0);
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      region.start[axis] += sides == 0 ? 0 : (region.extent[axis] - tile[axis]) / sides;
      region.extent[axis] = tile[axis];
    }
    Estimate estimate(plan);
    const int64_t bytes = std::max(demand.bytes, estimate.stage_bytes(stage, region));
    const int64_t largest = std::max(demand.largest_buffer, estimate.demand().largest_buffer);
    demand = sides == 0 ? demand : estimate.demand();
    demand.bytes = bytes;
    demand.largest_buffer = largest;
  }
  return demand;
}

bool fits(const Demand& demand, const Device& device, int64_t bytes) {
  return demand.bytes <= bytes &&
         std::cmp_less_equal(demand.largest_buffer, device.info().largest_allocation) &&
         demand.largest_region <= most_elements_in_kernel;
}

Extent whole_tile(const Stage& stage) { return std::to_array(volume_at(stage, 0).extent); }

double share_count(const Stage& stage, const Extent& tile) {
  double tiles = 1;
  const Extent whole = whole_tile(stage);
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    tiles *= static_cast<double>(whole[axis]) / static_cast<double>(tile[axis]);
  }
  return tiles;
}

double total_traffic(const Plan& plan, const Stage& stage, const Extent& tile) {
  return share_count(stage, tile) * demand_of(plan, stage, tile).traffic;
}

double block_traffic(const Plan& plan, const Stage& stage, const Extent& tile) {
  // Where a tile lies among the blocks matters, so this is a real one near the middle.
  vx_region region = volume_at(stage, 0);
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    region.start[axis] += region.extent[axis] / tile[axis] / 2 * tile[axis];
    region.extent[axis] = tile[axis];
  }
  Estimate estimate(plan);
  estimate.stage_bytes(stage, region);
  return share_count(stage, tile) * estimate.demand().moved_in_blocks;
}

Extent choose_tile(const Plan& plan, const Stage& stage, int64_t bytes) {
  const Extent whole = whole_tile(stage);
  const uint32_t divisible = divisible_axes(stage);
  Extent tile = whole;
  while (!fits(demand_of(plan, stage, tile), *stage.device, bytes)) {
    std::optional<std::pair<double, Extent>> best;
    for (int axis = VX_T; axis >= VX_X; --axis) {
      if ((divisible & vx::axis_bit(axis)) == 0 || tile[axis] == 1) {
        continue;
      }
      // Each axis is judged by the same step, halving, whatever the step that is then taken.
      Extent halved = tile;
      halved[axis] = vx::divide_up(tile[axis], 2);
      double traffic = total_traffic(plan, stage, halved);
      if (stage.reads_twice()) {
        traffic *= 1 + 4.0 / static_cast<double>(halved[axis]);  // Its state grows with the faces.
      }
      if (!best || traffic < best->first * (1 - 1e-9)) {
        best = {traffic, tile};
        best->second[axis] = shortened(tile[axis], whole[axis]);
      }
    }
    if (!best) {
      break;
    }
    tile = best->second;
  }
  return tile;
}

}  // namespace voxloom::host
