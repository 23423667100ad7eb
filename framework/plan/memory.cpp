// Homes and tiles for a plan that one process runs.
#include "plan/occupancy.hpp"
#include "plan/passes.hpp"
#include "plan/regions.hpp"
#include "plan/tiling.hpp"
#include "plan/transients.hpp"

namespace voxloom::host {
namespace {

using Place = Home::Place;

/// While one tile computes, one can arrive and one leave.
constexpr int lanes_for_overlap = 3;
/// Beyond this, a smaller tile costs nothing, and transfers start to overlap sooner.
constexpr int64_t ample_tile_bytes = int64_t{1} << 30;

bool identical(const Device& a, const Device& b) {
  return &a.abi() == &b.abi() && std::string_view(a.info().name) == b.info().name &&
         std::string_view(a.info().driver) == b.info().driver;
}

class MemoryPlanner {
 public:
  MemoryPlanner(Plan& plan, const PlanRequest& request)
      : plan_(plan), request_(request), stages_(plan.stages), kept_(plan) {}

  void run() {
    if (!keep_everything_whole()) {
      while (!stream()) {
      }
    }
    for (ValueId value = 0; value < std::ssize(plan_.homes); ++value) {
      if (!plan_.is_output(value) && !plan_.readers(value).empty()) {
        stages_[kept_.last_read(value)].last_reads.push_back(value);
      }
    }
    for (const auto& [device, bytes] : kept_.peaks()) {
      plan_.peak_bytes[device] = std::max(plan_.peak_bytes[device], bytes);
    }
  }

 private:
  void reset() {
    plan_.homes.assign(plan_.graph.values.size(), {Place::memory, plan_.host});
    plan_.peak_bytes.clear();
    kept_.clear();
    for (Stage& stage : stages_) {
      stage.arrivals.clear();
    }
  }

  void keep(const DevicePointer& device, ValueId value, size_t first) {
    plan_.homes[value] = {Place::memory, device};
    kept_.hold(device, value, first);
  }

  /// Whether all inputs that are read whole fit the host.
  bool place_inputs(bool streams) {
    bool all_fit = true;
    for (ValueId value = 0; plan_.is_input(value); ++value) {
      const Endpoint& input = request_.inputs[value];
      const bool unused = plan_.readers(value).empty() && !plan_.is_output(value);
      if (!input.file) {
        plan_.homes[value].device = input.device ? input.device : plan_.host;
      } else if (unused || (streams && input.regions &&
                            !kept_.has_room(plan_.host, value, 0, share(plan_.host)))) {
        plan_.homes[value] = {Place::file};
      } else {
        all_fit = kept_.has_room(plan_.host, value, 0, budget_of(plan_.host)) && all_fit;
        keep(plan_.host, value, 0);
      }
    }
    return all_fit;
  }

  [[nodiscard]] int64_t budget_of(const DevicePointer& device) const {
    const auto limit = request_.limits.find(device);
    return limit != request_.limits.end() ? limit->second : device->budget();
  }

  /// The memory for whole values once some stage is tiled; the rest is for tiles.
  [[nodiscard]] int64_t share(const DevicePointer& device) const { return budget_of(device) / 2; }

  bool keep_everything_whole() {
    reset();
    bool all_fit = place_inputs(false);
    std::set<std::pair<ValueId, DevicePointer>> copies;
    for (size_t index = 0; index < stages_.size(); ++index) {
      Stage& stage = stages_[index];
      const int64_t budget = budget_of(stage.device);
      for (const ValueId value : stage.reads()) {
        if (plan_.is_image(value) && plan_.homes[value].device != stage.device &&
            copies.emplace(value, stage.device).second) {
          all_fit = all_fit && kept_.has_room(stage.device, value, index, budget);
          kept_.hold(stage.device, value, index);
        }
        if (copies.contains({value, stage.device})) {
          stage.arrivals.push_back(value);
        }
      }
      for (const ValueId value : stage.outputs) {
        all_fit = all_fit && kept_.has_room(stage.device, value, index, budget);
        keep(stage.device, value, index);
      }
    }
    for (size_t index = 0; all_fit && index < stages_.size(); ++index) {
      Stage& stage = stages_[index];
      const Extent tile = whole_tile(stage);
      all_fit = fits(demand_of(plan_, stage, tile), *stage.device, room_at(index));
      set_tile(index, tile, 1);
    }
    return all_fit;
  }

  [[nodiscard]] std::vector<Endpoint> endpoints_of(ValueId value) const {
    std::vector<Endpoint> endpoints;
    for (size_t index = 0; index < plan_.graph.outputs.size(); ++index) {
      if (plan_.graph.outputs[index].symbol.value == value) {
        endpoints.push_back(request_.outputs[index]);
      }
    }
    return endpoints;
  }

  void place_result(ValueId value, size_t index) {
    const DevicePointer& device = stages_[index].device;
    const auto endpoints = endpoints_of(value);
    const bool wanted_whole = std::ranges::count(endpoints, false, &Endpoint::file) > 0;
    if (endpoints.size() == 1 && endpoints[0].regions && plan_.readers(value).empty()) {
      plan_.homes[value] = {Place::file};
    } else if (!spare_nothing_ && kept_.has_room(device, value, index, share(device))) {
      keep(device, value, index);
    } else if (wanted_whole) {
      plan_.homes[value] = {Place::memory, plan_.host};  // The caller's, and no working memory.
    } else if (!spare_nothing_ && kept_.has_room(plan_.host, value, index, share(plan_.host))) {
      keep(plan_.host, value, index);
    } else {
      plan_.homes[value] = {Place::scratch};
    }
  }

  /// False if it has changed a choice, and has to be called again.
  bool stream() {
    reset();
    make_transient(plan_, [&](const Stage& stage) {
      const ValueId value = stage.outputs[0];
      return !stored_.contains(value) && plan_.bytes(value) > share(stage.device) / 2;
    });
    place_inputs(true);
    for (size_t index = 0; index < stages_.size(); ++index) {
      for (const ValueId value : stages_[index].outputs) {
        if (plan_.is_image(value) && !plan_.is_transient(stages_[index])) {
          place_result(value, index);
        }
      }
    }
    // Values that get stored lie in scratch files until the next call, so one sweep finds them all.
    const size_t stored = stored_.size();
    for (size_t index = stages_.size(); index-- > 0;) {
      if (plan_.is_transient(stages_[index])) {
        const Stage& reader = stages_[moment_of(plan_, index)];
        stages_[index].tile = reader.tile;
        stages_[index].tile_count = reader.tile_count;
        continue;
      }
      const Extent tile = choose_tile(plan_, stages_[index], room_for_tiles(index));
      shorten_chain(index, tile);
      if (stored_.size() == stored && !settle_tile(index, tile)) {
        return false;
      }
    }
    return stored_.size() == stored;
  }

  int64_t room_at(size_t index) {
    const DevicePointer& device = stages_[index].device;
    return budget_of(device) - kept_.during(index, device);
  }

  /// An input that can only be read whole may take more than its share, but not the tiles' own.
  int64_t room_for_tiles(size_t index) {
    const DevicePointer& device = stages_[index].device;
    return std::max(room_at(index), budget_of(device) - share(device));
  }

  /// Its tiles compute its transient inputs too.
  [[nodiscard]] bool is_pinned(const Stage& stage) const {
    return stage.pinned || std::ranges::any_of(stage.reads(), [&](ValueId value) {
             return plan_.homes[value].place == Place::transient &&
                    is_pinned(plan_.producer(value));
           });
  }

  void set_tile(size_t index, const Extent& tile, int lanes) {
    Stage& stage = stages_[index];
    stage.tile = tile;
    stage.tile_count = tile_count(volume_at(stage, 0), tile);
    stage.tile_bytes = demand_of(plan_, stage, tile).bytes;
    stage.lanes = static_cast<int>(std::min<int64_t>(lanes, stage.tile_count));
    stage.sharers.clear();
    for (const DevicePointer& other : request_.devices) {
      if (stage.tile_count > 1 && !is_pinned(stage) && other != stage.device &&
          identical(*other, *stage.device)) {
        stage.sharers.push_back(other);
        plan_.peak_bytes[other] = std::max(plan_.peak_bytes[other], stage.lanes * stage.tile_bytes);
      }
    }
    int64_t& peak = plan_.peak_bytes[stage.device];
    peak = std::max(peak, kept_.during(index, stage.device) + stage.lanes * stage.tile_bytes);
  }

  /// Stores the stage's transient inputs if they make its tile too large or too costly.
  void shorten_chain(size_t index, const Extent& tile) {
    const Stage& stage = stages_[index];
    if (!fits(demand_of(plan_, stage, tile), *stage.device, room_for_tiles(index)) ||
        total_traffic(plan_, stage, tile) >
            most_traffic_of_chain * total_traffic(plan_, stage, whole_tile(stage))) {
      const std::vector<ValueId> values = store_transient_inputs(plan_, stage);
      stored_.insert(values.begin(), values.end());
    }
  }

  /// False if the stage needs the memory that whole values have taken.
  bool settle_tile(size_t index, Extent tile) {
    const Stage& stage = stages_[index];
    const int64_t room = room_for_tiles(index);
    const Demand demand = demand_of(plan_, stage, tile);
    const bool tile_fits = fits(demand, *stage.device, room);
    if (!tile_fits || is_mostly_halo(plan_, stage, tile)) {
      if (!std::exchange(spare_nothing_, true)) {
        return false;
      }
      const int64_t budget = budget_of(stage.device);
      if (tile_fits) {
        refuse_halos(stage, budget);
      }
      refuse(stage, demand, room, budget);
    }
    int lanes = 1;
    if (!stage.device->native() && tile != whole_tile(stage)) {
      const int64_t each = std::min(room / lanes_for_overlap, ample_tile_bytes);
      const Extent smaller = choose_tile(plan_, stage, each);
      if (fits(demand_of(plan_, stage, smaller), *stage.device, each) &&
          total_traffic(plan_, stage, smaller) < 1.5 * total_traffic(plan_, stage, tile)) {
        tile = smaller;
        lanes = lanes_for_overlap;
      }
    }
    set_tile(index, tile, lanes);
    return true;
  }

  Plan& plan_;
  const PlanRequest& request_;
  std::vector<Stage>& stages_;
  Occupancy kept_;
  /// Values that were tried as transient, at too high a cost.
  std::set<ValueId> stored_;
  /// Some stage needs all the memory that it can get.
  bool spare_nothing_ = false;
};

}  // namespace

void fit_memory(Plan& plan, const PlanRequest& request) { MemoryPlanner(plan, request).run(); }

}  // namespace voxloom::host
