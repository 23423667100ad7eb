#include "execute/execute.hpp"

#include "execute/tile_loop.hpp"
#include "image/table_data.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

/// The leading columns of a volume's rows.
Columns volume_keys(const vx_image_info& info, int64_t volume) {
  Columns keys;
  if (vx::has_axis(info, VX_T)) {
    const int64_t time_point = volume / info.shape[VX_C];
    keys.push_back({"t", Table::Numbers{static_cast<double>(time_point)}});
  }
  if (vx::has_axis(info, VX_C)) {
    keys.push_back({"c", Table::Numbers{static_cast<double>(volume % info.shape[VX_C])}});
  }
  return keys;
}

/// Merges states as they arrive, in groups of like size, so that the work stays near linear and the
/// memory near that of the result.
class StateMerger {
 public:
  explicit StateMerger(const BoundStep& step) : step_(step) {}

  void add(std::string state) {
    constexpr size_t group = 16;
    const std::lock_guard lock(mutex_);
    for (size_t level = 0;; ++level) {
      levels_.resize(std::max(levels_.size(), level + 1));
      levels_[level].push_back(std::move(state));
      if (levels_[level].size() < group) {
        return;
      }
      state = call_merge(step_, std::exchange(levels_[level], {}), false);
    }
  }

  std::string complete() {
    std::vector<std::string> states;
    for (auto& level : std::exchange(levels_, {})) {
      std::ranges::move(level, std::back_inserter(states));
    }
    return call_merge(step_, states, true);
  }

 private:
  const BoundStep& step_;
  std::mutex mutex_;
  std::vector<std::vector<std::string>> levels_;
};

std::string merged_state(Values& values, const Stage& stage, const vx_region& volume) {
  if (stage.tiling() != VX_TILING_MERGE ||
      (stage.tile_count == 1 && stage.makes_images() && stage.has(VX_OPERATION_FINISHES_ALONE))) {
    return "";
  }
  StateMerger merger(*stage.step);
  for_each_tile(stage, volume, [&](const vx_region& tile, Lane& lane) {
    merger.add(values.partial(stage, tile, lane));
    values.progress().end_call();
  });
  return merger.complete();
}

void make_images(Values& values, const Stage& stage) {
  const Plan& plan = values.plan();
  for (const ValueId output : stage.outputs) {
    const Home& home = plan.homes[output];
    const vx_image_info& info = plan.info(output);
    if (home.place == Home::Place::scratch) {
      values[output].stores = {scratch_store(info, values.settings().scratch_folder, plan.host)};
    } else if (home.place == Home::Place::memory) {
      const View whole = allocate_view(home.device->lane(), info.type, plan.parts[output]);
      values[output].stores = {memory_store(whole)};
    }
  }
  for (int64_t index = 0; index < volume_count(stage); ++index) {
    const vx_region volume = volume_at(stage, index);
    const std::string state = merged_state(values, stage, volume);
    for_each_tile(stage, volume, [&](const vx_region& tile, Lane& lane) {
      values.compute(stage, tile, state, lane);
      values.progress().end_call();
    });
  }
}

void make_summaries(Values& values, const Stage& stage) {
  const Plan& plan = values.plan();
  std::vector<TableStack> tables(stage.outputs.size());
  for (int64_t index = 0; index < volume_count(stage); ++index) {
    const vx_region volume = volume_at(stage, index);
    const auto summaries =
        values.summarise(stage, volume, merged_state(values, stage, volume), stage.device->lane());
    for (size_t port = 0; port < summaries.size(); ++port) {
      const ValueId output = stage.outputs[port];
      if (summaries[port].number) {
        values[output].numbers.push_back(*summaries[port].number);
      } else if (summaries[port].table) {
        const bool spans = stage.has(VX_OPERATION_ALL_AXES);
        tables[port].append(spans ? Columns() : volume_keys(plan.info(output), index),
                            *summaries[port].table);
      } else {
        fail(Kind::plugin, "{} did not set its output '{}'", stage.step->operation().name,
             stage.step->operation().outputs[port].name);
      }
    }
  }
  for (size_t port = 0; port < tables.size(); ++port) {
    values[stage.outputs[port]].table = tables[port].take();
  }
}

Outcome outcome_of(const Symbol& symbol, const RunValue& value) {
  if (symbol.kind != VX_VALUE_SCALAR) {
    return {value.stores.empty() ? nullptr : value.stores.front(), value.table};
  }
  TableStack stack;
  for (size_t index = 0; index < value.numbers.size(); ++index) {
    const Table::Numbers number = {vx::value_of<double>(value.numbers[index])};
    stack.append(volume_keys(symbol.info, static_cast<int64_t>(index)), Table({{"value", number}}));
  }
  return {nullptr, stack.take()};
}

}  // namespace

std::vector<Outcome> execute(const Plan& plan, GivenStores given, const RunSettings& settings) {
  Values values(plan, settings);
  for (auto& [value, store] : given) {
    values[value].stores = {std::move(store)};
  }
  for (const Stage& stage : plan.stages) {
    if (plan.is_transient(stage)) {
      continue;
    }
    const bool twice = stage.tiling() == VX_TILING_MERGE && stage.makes_images();
    values.progress().start_stage(&stage - plan.stages.data(),
                                  volume_count(stage) * stage.tile_count * (twice ? 2 : 1));
    for (const ValueId value : stage.arrivals) {
      values.bring(value, *stage.device);
    }
    if (stage.makes_images()) {
      make_images(values, stage);
    } else {
      make_summaries(values, stage);
    }
    for (const ValueId value : stage.last_reads) {
      values[value] = {};
    }
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(plan.graph.outputs.size());
  for (const GraphOutput& output : plan.graph.outputs) {
    outcomes.push_back(outcome_of(output.symbol, values[output.symbol.value]));
  }
  return outcomes;
}

}  // namespace voxloom::host
