// Buffers are reused by liveness: a value holds its memory from the stage that makes it to the last
// that reads it, and the pool then hands that memory to a later one.
#include "plan/passes.hpp"
#include "plan/regions.hpp"
#include "plan/tiling.hpp"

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
      : plan_(plan), request_(request), stages_(plan.stages) {}

  void run() {
    if (!keep_everything_whole()) {
      while (!stream()) {
      }
    }
    for (ValueId value = 0; value < std::ssize(plan_.homes); ++value) {
      if (!plan_.is_output(value) && !plan_.readers(value).empty()) {
        stages_[last_read(value)].last_reads.push_back(value);
      }
    }
    for (const auto& [device, bytes] : kept_) {
      plan_.peak_bytes[device] = std::max(plan_.peak_bytes[device], std::ranges::max(bytes));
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

  /// The stage during which another one runs: itself, or the reader whose tiles it feeds.
  [[nodiscard]] size_t moment_of(size_t stage) const {
    const ValueId value = stages_[stage].outputs[0];
    return transient_.contains(value) ? moment_of(plan_.readers(value).front()) : stage;
  }

  /// The number of stages stands for the end, when the outputs are written.
  [[nodiscard]] size_t last_read(ValueId value, size_t made = 0) const {
    size_t last = plan_.is_output(value) ? stages_.size() : made;
    for (const size_t reader : plan_.readers(value)) {
      last = std::max(last, moment_of(reader));
    }
    return last;
  }

  std::vector<int64_t>& kept(const DevicePointer& device) {
    return kept_.try_emplace(device, stages_.size() + 1).first->second;
  }

  [[nodiscard]] bool has_room(const DevicePointer& device, ValueId value, size_t first,
                              int64_t limit) {
    const auto bytes = kept(device).begin();
    const int64_t most = *std::max_element(bytes + first, bytes + last_read(value, first) + 1);
    return most + plan_.bytes(value) <= limit &&
           std::cmp_less_equal(plan_.bytes(value), device->info().largest_allocation);
  }

  void hold(const DevicePointer& device, ValueId value, size_t first) {
    for (size_t moment = first; moment <= last_read(value, first); ++moment) {
      kept(device)[moment] += plan_.bytes(value);
    }
  }

  void keep(const DevicePointer& device, ValueId value, size_t first) {
    plan_.homes[value] = {Place::memory, device};
    hold(device, value, first);
  }

  /// Whether all inputs that are read whole fit the host.
  bool place_inputs(bool streams) {
    bool all_fit = true;
    for (ValueId value = 0; plan_.is_input(value); ++value) {
      const Endpoint& input = request_.inputs[value];
      const bool unused = plan_.readers(value).empty() && !plan_.is_output(value);
      if (!input.file) {
        plan_.homes[value].device = input.device ? input.device : plan_.host;
      } else if (unused ||
                 (streams && input.regions && !has_room(plan_.host, value, 0, share(plan_.host)))) {
        plan_.homes[value] = {Place::file};
      } else {
        all_fit = has_room(plan_.host, value, 0, budget_of(plan_.host)) && all_fit;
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
          all_fit = all_fit && has_room(stage.device, value, index, budget);
          hold(stage.device, value, index);
        }
        if (copies.contains({value, stage.device})) {
          stage.arrivals.push_back(value);
        }
      }
      for (const ValueId value : stage.outputs) {
        all_fit = all_fit && has_room(stage.device, value, index, budget);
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

  [[nodiscard]] bool may_be_transient(size_t index) const {
    const Stage& stage = stages_[index];
    const ValueId value = stage.outputs[0];
    return can_be_transient(plan_, stage) && !stored_.contains(value) &&
           plan_.bytes(value) > share(stage.device) / 2;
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
    if (transient_.contains(value)) {
      plan_.homes[value] = {Place::transient};
    } else if (endpoints.size() == 1 && endpoints[0].regions && plan_.readers(value).empty()) {
      plan_.homes[value] = {Place::file};
    } else if (!spare_nothing_ && has_room(device, value, index, share(device))) {
      keep(device, value, index);
    } else if (wanted_whole) {
      plan_.homes[value] = {Place::memory, plan_.host};  // The caller's, and no working memory.
    } else if (!spare_nothing_ && has_room(plan_.host, value, index, share(plan_.host))) {
      keep(plan_.host, value, index);
    } else {
      plan_.homes[value] = {Place::scratch};
    }
  }

  /// False if it has changed a choice, and has to be called again.
  bool stream() {
    reset();
    transient_.clear();
    for (size_t index = 0; index < stages_.size(); ++index) {
      if (may_be_transient(index)) {
        transient_.insert(stages_[index].outputs[0]);
      }
    }
    place_inputs(true);
    for (size_t index = 0; index < stages_.size(); ++index) {
      for (const ValueId value : stages_[index].outputs) {
        if (plan_.is_image(value)) {
          place_result(value, index);
        }
      }
    }
    for (size_t index = stages_.size(); index-- > 0;) {
      if (plan_.is_transient(stages_[index])) {
        const Stage& reader = stages_[moment_of(index)];
        stages_[index].tile = reader.tile;
        stages_[index].tile_count = reader.tile_count;
      } else if (!tile_stage(index)) {
        return false;
      }
    }
    return true;
  }

  int64_t room_at(size_t index) {
    const DevicePointer& device = stages_[index].device;
    return budget_of(device) - kept(device)[index];
  }

  /// Its tiles compute its transient inputs too.
  [[nodiscard]] bool is_pinned(const Stage& stage) const {
    return stage.pinned || std::ranges::any_of(stage.reads(), [&](ValueId value) {
             return transient_.contains(value) && is_pinned(plan_.producer(value));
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
    peak = std::max(peak, kept(stage.device)[index] + stage.lanes * stage.tile_bytes);
  }

  bool tile_stage(size_t index) {
    const Stage& stage = stages_[index];
    // An input that can only be read whole may take more than its share, but not the tiles' own.
    const int64_t room = std::max(room_at(index), budget_of(stage.device) - share(stage.device));
    Extent tile = choose_tile(plan_, stage, room);
    const Demand demand = demand_of(plan_, stage, tile);
    const bool tile_fits = fits(demand, *stage.device, room);
    const double traffic = total_traffic(plan_, stage, tile);
    // Halos add up along a chain, until storing a value costs less than computing it again.
    if ((!tile_fits || traffic > 2.5 * total_traffic(plan_, stage, whole_tile(stage))) &&
        store_transient_inputs(stage)) {
      return false;
    }
    if (!tile_fits || is_mostly_halo(plan_, stage, tile)) {
      if (!std::exchange(spare_nothing_, true)) {
        return false;
      }
      const int64_t budget = budget_of(stage.device);
      if (tile_fits) {
        refuse_halos(stage, budget);
      }
      refuse(stage, demand, budget - share(stage.device), budget);
    }
    int lanes = 1;
    if (!stage.device->native() && tile != whole_tile(stage)) {
      const int64_t each = std::min(room / lanes_for_overlap, ample_tile_bytes);
      const Extent smaller = choose_tile(plan_, stage, each);
      if (fits(demand_of(plan_, stage, smaller), *stage.device, each) &&
          total_traffic(plan_, stage, smaller) < 1.5 * traffic) {
        tile = smaller;
        lanes = lanes_for_overlap;
      }
    }
    set_tile(index, tile, lanes);
    return true;
  }

  bool store_transient_inputs(const Stage& stage) {
    const size_t before = stored_.size();
    std::ranges::set_intersection(stage.reads(), transient_, std::inserter(stored_, stored_.end()));
    return stored_.size() > before;
  }

  Plan& plan_;
  const PlanRequest& request_;
  std::vector<Stage>& stages_;
  /// For each device and stage, the bytes of whole values.
  std::map<DevicePointer, std::vector<int64_t>> kept_;
  std::set<ValueId> transient_;
  /// Values that were tried as transient, at too high a cost.
  std::set<ValueId> stored_;
  /// Some stage needs all the memory that it can get.
  bool spare_nothing_ = false;
};

}  // namespace

void fit_memory(Plan& plan, const PlanRequest& request) { MemoryPlanner(plan, request).run(); }

}  // namespace voxloom::host
