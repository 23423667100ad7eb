// A plan for workers that share nothing but files: a value is either transient or stored, and tiles
// are made of whole blocks of what they store.
#include "plan/spread.hpp"

#include <ranges>

#include "plan/regions.hpp"
#include "plan/tiling.hpp"
#include "plan/transients.hpp"

namespace voxloom::host {
namespace {

using Place = Home::Place;

/// While one of a worker's tiles computes, one can be read and one written.
constexpr int64_t tiles_in_flight = 3;
/// A larger tile saves little in halos, and is more work to lose with its worker.
constexpr int64_t ample_tile_bytes = int64_t{8} << 30;
/// What smaller tiles may cost, for the sake of overlap and of more tasks.
constexpr double most_added_traffic = 1.5;

class Spreader {
 public:
  Spreader(Plan& plan, const Spread& spread) : plan_(plan), spread_(spread) {}

  void run() {
    plan_.homes.assign(plan_.graph.values.size(), {Place::scratch});
    std::fill_n(plan_.homes.begin(), plan_.graph.input_count, Home{Place::file});
    make_transient(plan_, [](const Stage&) { return true; });
    for (Stage& stage : plan_.stages | std::views::reverse) {
      while (!plan_.is_transient(stage) && !tile_stage(stage)) {
      }
    }
    note_last_reads();
  }

 private:
  /// The blocks that its tiles must not cut: those that it writes, or else those that it reads.
  [[nodiscard]] Extent grain_of(const Stage& stage) const {
    Extent grain = {1, 1, 1, 1, 1};
    const std::set<ValueId> values =
        stage.makes_images() ? std::set(stage.outputs.begin(), stage.outputs.end()) : stage.reads();
    for (const ValueId value : values) {
      for (int axis = 0; plan_.is_image(value) && axis < VX_AXIS_COUNT; ++axis) {
        grain[axis] = std::max(grain[axis], plan_.blocks[value][axis]);
      }
    }
    return grain;
  }

  /// The next smaller tile of whole grains, or nothing if it is one grain.
  [[nodiscard]] std::optional<Extent> cut(const Stage& stage, const Extent& tile,
                                          const Extent& grain) const {
    const Extent whole = whole_tile(stage);
    // Other things being equal, cubes are best, and more so for a state that grows with the faces.
    const double face_cost = stage.reads_twice() ? 4 : 0.01;
    std::optional<std::pair<double, Extent>> best;
    for (int axis = VX_T; axis >= VX_X; --axis) {
      if ((divisible_axes(stage) & vx::axis_bit(axis)) == 0 || tile[axis] <= grain[axis]) {
        continue;
      }
      const int64_t grains = vx::divide_up(tile[axis], grain[axis]);
      Extent halved = tile;
      halved[axis] = vx::divide_up(grains, 2) * grain[axis];
      const double cost =
          block_traffic(plan_, stage, halved) * (1 + face_cost / static_cast<double>(halved[axis]));
      if (!best || cost < best->first) {
        best = {cost, tile};
        best->second[axis] =
            shortened(grains, vx::divide_up(whole[axis], grain[axis])) * grain[axis];
      }
    }
    return best ? std::optional(best->second) : std::nullopt;
  }

  /// The smallest tile if none fits. Grains are split only when one is too large.
  [[nodiscard]] Extent tile_that_fits(const Stage& stage, int64_t bytes) const {
    Extent tile = whole_tile(stage);
    Extent grain = grain_of(stage);
    while (!fits(demand_of(plan_, stage, tile), *stage.device, bytes)) {
      if (const auto smaller = cut(stage, tile, grain)) {
        tile = *smaller;
      } else if (std::ranges::max(grain) > 1) {
        int64_t& longest = *std::ranges::max_element(grain);
        longest = vx::divide_up(longest, 2);
      } else {
        break;
      }
    }
    return tile;
  }

  [[nodiscard]] double bytes_moved(const Stage& stage, const Extent& tile) const {
    return share_count(stage, tile) * demand_of(plan_, stage, tile).moved;
  }

  /// False if it has changed a home, and has to be called again.
  bool tile_stage(Stage& stage) {
    Extent tile = tile_that_fits(stage, spread_.memory);
    const Demand demand = demand_of(plan_, stage, tile);
    const bool tile_fits = fits(demand, *stage.device, spread_.memory);
    const double moved = bytes_moved(stage, tile);
    if ((!tile_fits || moved > most_traffic_of_chain * bytes_moved(stage, whole_tile(stage))) &&
        !store_transient_inputs(plan_, stage).empty()) {
      return false;
    }
    if (!tile_fits) {
      refuse(stage, demand, spread_.memory, spread_.memory);
    }
    const int64_t wanted_bytes = std::min(spread_.memory / tiles_in_flight, ample_tile_bytes);
    while (demand_of(plan_, stage, tile).bytes > wanted_bytes ||
           volume_count(stage) * tile_count(volume_at(stage, 0), tile) < spread_.tasks) {
      const auto smaller = cut(stage, tile, grain_of(stage));
      if (!smaller || bytes_moved(stage, *smaller) > most_added_traffic * moved) {
        break;
      }
      tile = *smaller;
    }
    stage.tile = tile;
    stage.tile_count = tile_count(volume_at(stage, 0), tile);
    stage.tile_bytes = demand_of(plan_, stage, tile).bytes;
    return true;
  }

  void note_last_reads() {
    std::set<ValueId> read_later;
    for (Stage& stage : plan_.stages | std::views::reverse) {
      for (const ValueId value : stored_reads(plan_, stage)) {
        if (!plan_.is_transient(stage) && read_later.insert(value).second &&
            !plan_.is_output(value)) {
          stage.last_reads.push_back(value);
        }
      }
    }
  }

  Plan& plan_;
  const Spread& spread_;
};

}  // namespace

void spread_plan(Plan& plan, const Spread& spread) { Spreader(plan, spread).run(); }

std::set<ValueId> stored_reads(const Plan& plan, const Stage& stage) {
  std::set<ValueId> values;
  for (const ValueId value : stage.reads()) {
    if (plan.homes[value].place == Place::transient) {
      values.merge(stored_reads(plan, plan.producer(value)));
    } else {
      values.insert(value);
    }
  }
  return values;
}

}  // namespace voxloom::host
