#include "execute/execute.hpp"

#include "execute/summaries.hpp"
#include "execute/tile_loop.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

std::string merged_state(Values& values, const Stage& stage, const vx_region& volume) {
  if (!needs_state(stage)) {
    return "";
  }
  StateMerger merger(*stage.step);
  for_each_tile(stage, volume, [&](const vx_region& tile, Lane& lane) {
    merger.add(values.partial(stage, tile, lane));
    values.progress().end_call();
  });
  return merger.merged(true);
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
  keep_summaries(values, stage, [&](int64_t index) {
    const vx_region volume = volume_at(stage, index);
    return values.summarise(stage, volume, merged_state(values, stage, volume),
                            stage.device->lane());
  });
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
    values.progress().start_stage(
        &stage - plan.stages.data(),
        volume_count(stage) * stage.tile_count * (stage.reads_twice() ? 2 : 1));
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
  std::map<ValueId, int> uses;
  for (const GraphOutput& output : plan.graph.outputs) {
    ++uses[output.symbol.value];
  }
  for (const GraphOutput& output : plan.graph.outputs) {
    RunValue& value = values[output.symbol.value];
    const bool is_last = --uses[output.symbol.value] == 0;
    outcomes.push_back(outcome_of(output.symbol, is_last ? std::move(value) : RunValue(value)));
  }
  return outcomes;
}

}  // namespace voxloom::host
